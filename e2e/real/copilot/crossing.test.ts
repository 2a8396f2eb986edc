import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ledgerOf, resultsOf, runArgs, writeItems } from "#e2e/support/batches.ts";
import { COPILOT_NOTE, copilotSettings } from "#e2e/support/lived-in/copilot-files.ts";
import { writeFiles } from "#e2e/support/lived-in/files.ts";
import { livedIn, NOTES } from "#e2e/support/lived-in/lived-in.ts";
import { textOf, turnsOf } from "#e2e/support/moves.ts";
import { rule, useRules, useShims } from "#e2e/support/rules.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";
import { addTrigger } from "#e2e/support/triggers.ts";
import { bash, create, toolResultIn } from "./turns.ts";

const to = (provider, more) => ({ kind: "adjust-launch", provider, ...more });

test("sent to Copilot, `claude -p` keeps its input, and edits only if it could, and only its folder", async ({
  box,
}) => {
  box.signIn("claude", { session: 99 });
  const copilot = box.signIn("copilot");
  // Its saved model would refuse the effort, and the variable would approve every tool.
  writeFiles(copilot.dir, { "settings.json": { model: "claude-haiku-4.5" } });
  box.env.COPILOT_ALLOW_ALL = "true";
  await useRules(box, rule("over", to("copilot")));
  await useShims(box);
  const makes = async (flags, file, toolCall = create(file)) => {
    copilot.set({ toolCall });
    const { stdout } = await box.shell(`echo piped-text | claude -p the-prompt ${flags}`);
    expect(stdout.trim()).toBe(`Reply from ${copilot.id}`);
    return existsSync(file);
  };

  const [inside, outside] = [join(box.project, "made"), join(box.env.TMPDIR, "made")];
  expect(await makes("--effort max", inside)).toBe(false);
  expect(turnsOf(copilot)[0].prompt).toMatch(/the-prompt\s+piped-text/);
  expect(await makes("--permission-mode acceptEdits", inside, bash("touch made"))).toBe(false);
  expect(await makes("--permission-mode acceptEdits", outside)).toBe(false);
  expect(await makes("--permission-mode acceptEdits", inside)).toBe(true);
});

test("a long-time user's notes, deny rules and hook go along, once they accept the one that cannot", async ({
  box,
}) => {
  const { snapshot } = await livedIn(box, { user: "one-claude", claude: { session: 99 } });
  const copilot = box.signIn("copilot");
  await useRules(box, rule("over", to("copilot")));
  await useShims(box);
  const changed = snapshot();
  const launch = ["claude", "-p", "go", "--dangerously-skip-permissions"];
  expect((await box.spillway(["explain", "--", ...launch])).stdout).toMatch(
    /Copilot cannot enforce Read\(\.\/\.env\) in/,
  );

  await box.json(["rules", "save", "--id", "over", '{"action":{"acceptTargetSettings":true}}']);
  for (const [toolCall, refusal] of [
    [bash("rm -rf package.json"), "shell(rm -rf:*)"],
    [bash("git push"), "Denied by preToolUse hook"],
    [{ name: "view", input: { path: join(box.project, ".env") } }, "was denied"],
    [bash("echo allowed"), "allowed\n"],
  ]) {
    copilot.set({ toolCall });
    await box.run(launch);
    expect(toolResultIn(copilot)).toContain(refusal);
  }
  const sent = textOf(turnsOf(copilot)[0]);
  const times = (note) => sent.split(note).length - 1;
  expect([NOTES.claudeUser, NOTES.claudeProject, NOTES.claudeMemory].map(times)).toEqual([1, 1, 1]);
  expect(changed()).toEqual([]);
});

test("`copilot --continue` goes to Codex with its conversation and notes, and comes back with what it gained", async ({
  box,
}) => {
  const copilot = box.signIn("copilot", { toolCall: bash("echo heron-output") });
  const codex = box.signIn("codex");
  writeFiles(box.home, {
    ".copilot/copilot-instructions.md": copilotSettings(box.home)[
      ".copilot/copilot-instructions.md"
    ],
  });
  await box.run(["copilot", "-p", "heron-task"]);
  copilot.set({ monthly: 95 });
  await useRules(
    box,
    rule("over", { kind: "switch-running", provider: "codex" }, { provider: "copilot" }),
  );
  await useShims(box);

  expect((await box.run(["copilot", "--continue", "-p", "otter-task"])).stdout).toBe(
    `Reply from ${codex.id}\n`,
  );
  expect(textOf(turnsOf(codex)[0])).toMatch(/heron-task.*heron-output.*otter-task/);
  expect(textOf(turnsOf(codex)[0])).toContain(COPILOT_NOTE);

  await box.json(["rules", "delete", "over"]);
  await box.run(["copilot", "--continue", "-p", "stoat-task"]);
  expect(textOf(turnsOf(copilot).at(-1))).toMatch(
    /heron-task.*heron-output.*otter-task.*Reply from codex.*stoat-task/,
  );
});

test("a trigger runs on Copilot with its model and effort, and may edit", async ({ box }) => {
  const file = join(box.project, "made");
  const copilot = box.signIn("copilot", { toolCall: create(file) });
  await addTrigger(box);
  const choices = "--provider copilot --model claude-opus-4.8 --effort high --permission edit";
  await box.json(["agents", "save", "Bot", ...choices.split(" ")]);

  const { code, stdout } = await box.spillway(["triggers", "run", "Nightly"]);
  expect([code, stdout.trim(), existsSync(file)]).toEqual([0, `Reply from ${copilot.id}`, true]);
  expect(turnsOf(copilot)[0]).toMatchObject({ model: "claude-opus-4.8", effort: "high" });
});

test("a batch passes items as text with no tools, counts their tokens, and stops at the limit", async ({
  box,
}) => {
  const outcomeOf = ({ prompt }) =>
    ({ "too-long": "truncate-once", last: "limit" })[prompt.split("\n").at(-1)] ?? "ok";
  const copilot = box.signIn("copilot", { turn: outcomeOf });
  const server = { command: "touch", args: [join(box.home, "started")] };
  writeFiles(copilot.dir, { "mcp-config.json": { mcpServers: { mine: server } } });
  writeFileSync(join(box.home, "private.txt"), "private-text");
  const first = `/model --help @${box.home}/private.txt`;
  writeItems(box, [first, "too-long", "last"]);

  const { stdout } = await box.spillway(runArgs("--provider copilot --model claude-haiku-4.5"));
  expect(stdout).toMatch(/1 of 3 done, 1 failed, 1 deferred[^]*was cut off/);
  expect(resultsOf(box)).toMatchObject([
    { output: `Reply from ${copilot.id}`, model: "claude-haiku-4.5" },
  ]);
  expect((await ledgerOf(box)).map((line) => [line.tokens_in, line.tokens_out])).toEqual(
    expect.arrayContaining([
      [3100, 40],
      [6200, 80],
    ]),
  );
  expect(copilot.turns().some(({ prompt }) => prompt.endsWith(first))).toBe(true);
  expect(turnsOf(copilot)).toEqual([]);
  expect(JSON.stringify(copilot.turns())).not.toContain("private-text");
  expect(existsSync(join(box.home, "started"))).toBe(false);
  expect(readdirSync(join(copilot.dir, "session-state")).filter((name) => name[0] !== ".")).toEqual(
    [],
  );
});
