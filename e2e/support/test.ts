import { test as base } from "vitest";
import { type Clis, createSandbox, type Sandbox } from "./sandbox.ts";

export { describe, expect } from "vitest";

const withSandbox = (clis: Clis) =>
  base.extend<{ box: Sandbox }>({
    // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    box: async ({}, use) => {
      const box = await createSandbox({ clis });
      await use(box);
      await box.dispose();
    },
  });

/** `test("…", async ({ box }) => …)`, or `test.for(rows)("…", async (row, { box }) => …)`. */
export const test = withSandbox("fake");
export const realTest = withSandbox("real");
export const testWithoutClis = withSandbox("none");
