import { test as base } from "vitest";
import { type Clis, createSandbox, type Sandbox } from "./sandbox.ts";

export { describe, expect } from "vitest";

const withSandbox = (clis: Clis) =>
  base.extend<{ box: Sandbox }>({
    box: async ({ task }, use) => {
      const box = await createSandbox({ clis });
      await use(box);
      const [error] = task.result?.errors ?? [];
      if (error) error.message = [error.message, ...box.screens()].join("\n\nA terminal showed:\n");
      await box.dispose();
    },
  });

/** `test("…", async ({ box }) => …)`, or `test.for(rows)("…", async (row, { box }) => …)`. */
export const test = withSandbox("fake");
export const realTest = withSandbox("real");
export const testWithoutClis = withSandbox("none");
