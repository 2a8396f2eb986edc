import { expect, test } from "#e2e/support/app.ts";
import { mainJob } from "#e2e/window/main-job.ts";

test.use({ clis: "real" });

test("with Claude full, `claude -p` is answered by the real Codex", async ({ box, launch }) => {
  const { typed, codex } = await mainJob(box, launch);

  expect(typed.stdout).toContain("Reply from codex:default");
  expect(codex.turns()).toMatchObject([{ prompt: expect.stringContaining("hello") }]);
});
