import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addAccount, BLOCK, rule, TO_CODEX, useRules } from "#e2e/support/rules.ts";
import { addTrigger } from "#e2e/support/triggers.ts";
import { expect, test } from "./test.ts";

const PROMPTS = [
  "100% of %APPDATA% and %PATH%",
  'say "hi", then \\"bye\\" in C:\\temp\\',
  "a^b & echo c | d < e > f !PATH! (g)",
  "first line\r\nsecond line\nJosé 李 🙂",
  "long ".repeat(2500),
];

test("a prompt stays text, also on its way to another CLI", async ({ box }) => {
  box.signIn("claude", { session: 99 });
  box.signIn("codex");
  await useRules(box, rule("over", TO_CODEX));
  await box.spillway(["run", "--no-rules", "--", "claude", "-p", ...PROMPTS, ""]);
  const { stderr } = await box.spillway(["run", "--", "claude", "-p", PROMPTS.join(" ")]);

  expect(stderr).toContain("Launching on Codex");
  expect(box.launches()).toMatchObject([
    { provider: "claude", argv: ["-p", ...PROMPTS, ""] },
    { provider: "codex", argv: expect.arrayContaining([PROMPTS.join(" ")]) },
  ]);
});

test("a wrapper of the user's own is run, and refuses what cmd would spoil", async ({ box }) => {
  box.signIn("claude");
  rmSync(join(box.clisDir, "claude.cmd"));
  // Outside the user's folder: Wine's cmd misreads the way that a % in the path is escaped.
  const folder = join(box.root, "..", `wrapper-${process.pid}`);
  mkdirSync(folder);
  box.onDispose(async () => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "claude.cmd"), "@set MINE=1\r\n@echo wrapped %MINE% %*\r\n");
  box.env.PATH = `${folder};${box.env.PATH}`;
  const run = (prompt) => box.spillway(["run", "--", "claude", "-p", prompt]);

  expect((await run("hello")).stdout).toMatch(/wrapped 1 .*hello/);
  expect(await run("a\nb")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("cannot pass on a line break"),
  });
  expect((await run("a".repeat(9000))).stderr).toContain("at most 8000 characters");
});

test("a variable counts in any letter case, and keeps a case that is not ours", async ({ box }) => {
  box.signIn("claude", { session: 99 });
  await useRules(box, rule("stop", BLOCK));
  const env = { PATH: undefined, Path: box.env.PATH, spillway_bypass: "1", TF_VAR_name: "x" };

  expect((await box.spillway(["run", "--", "claude", "-p", "hi"], { env })).code).toBe(0);
  expect(box.launches()[0].env).toMatchObject({ TF_VAR_name: "x" });
});

test("a folder's accounts hold however its path is spelled", async ({ box }) => {
  box.signIn("claude");
  const work = await addAccount(box, "claude", { name: "work" });
  const spelled = `${box.project.toUpperCase().replaceAll("\\", "/")}/`;
  await box.json(["folders", "set", spelled, "--accounts", work.id]);

  const { stdout } = await box.spillway(["run", "--", "claude", "-p", "hi"], {
    cwd: box.project.toLowerCase(),
  });
  expect(stdout).toBe("fake claude as work\n");
});

test("a trigger's agent gets its brief, and its answer is kept", async ({ box }) => {
  box.signIn("claude");
  await addTrigger(box);

  const { stdout } = await box.spillway(["triggers", "run", "Nightly"]);
  expect(stdout).toContain("fake claude as default");
  expect(box.launches()[0].stdin).toContain("Tidy up");
});
