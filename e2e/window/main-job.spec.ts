import { expect, test } from "#e2e/support/app.ts";
import { mainJob } from "./main-job.ts";

test("a rule saved in the window sends a shell's launch to Codex", async ({ box, launch }) => {
  const { typed } = await mainJob(box, launch);

  expect(typed.stdout).toBe("fake codex as default\n");
  expect(box.launches()).toMatchObject([
    { provider: "codex", argv: expect.arrayContaining(["exec", "hello"]) },
  ]);
});
