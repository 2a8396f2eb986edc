import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rule, TO_CODEX, useRules } from "#e2e/support/rules.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";
import { addTeam, addTrigger, callWebhook, serve, webhookOf } from "#e2e/support/triggers.ts";

const RUN = ["triggers", "run", "Nightly"];

test.for([
  { size: "short", reply: "Mended line 3" },
  { size: "long", reply: `${"Mended a line. ".repeat(10_000)}The end` },
])("Claude and Codex hand each other a $size answer", async ({ reply }, { box }) => {
  const claude = box.signIn("claude", { reply });
  const codex = box.signIn("codex", { reply: `Checked: ${reply}` });
  await addTeam(box);
  await box.json(["teams", "save", "Pair", "Fixer", "Reviewer", "Fixer"]);
  await box.json(["agents", "save", "Fixer", "--model", "opus", "--effort", "high"]);

  const { status } = await box.json(["teams", "run", "Pair", "--brief", "Mend it"]);

  expect(status).toBe("done");
  expect(codex.turns()[0].prompt.includes(`Fixer answered:\n\n${reply}`)).toBe(true);
  const { model, effort, prompt } = claude.turns().at(-1);
  expect([model, effort]).toEqual([expect.stringContaining("opus"), "high"]);
  expect(prompt.includes(`Reviewer answered:\n\nChecked: ${reply}`)).toBe(true);
});

test("a trigger at its limit fails in the CLI's words, and a rule sends the next to Codex", async ({
  box,
}) => {
  box.signIn("claude", { session: 100, turn: "limit" });
  box.signIn("codex");
  await addTrigger(box);

  expect(await box.spillway(RUN)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Bot ended with exit code 1\. .*hit your .*limit/),
  });
  await useRules(box, rule("Overflow", TO_CODEX));
  expect(await box.spillway(RUN)).toMatchObject({ code: 0, stdout: "Reply from codex:default\n" });
});

test("a brief can be a slash command or attach a file, and a payload can do neither", async ({
  box,
}) => {
  const claude = box.signIn("claude");
  writeFileSync(join(box.project, "notes.txt"), "the notes' text");
  mkdirSync(join(box.project, ".claude/commands"), { recursive: true });
  writeFileSync(join(box.project, ".claude/commands/tidy.md"), "the command's text");
  const lastRequest = () => JSON.stringify(claude.turns().at(-1).body);
  await addTrigger(box, "--webhook");

  const host = await serve(box);
  await callWebhook(await webhookOf(box), "/tidy and see @notes.txt now");
  await host.waitFor('Run 1 of "Nightly": done');
  expect(lastRequest()).toContain("/tidy and see");
  expect(lastRequest()).not.toContain("the notes' text");
  expect(claude.turns().at(-1).prompt).not.toContain("<command-name>");

  for (const [brief, sent] of [
    ["See @notes.txt now", "the notes' text"],
    ["/tidy", "<command-name>/tidy"],
  ]) {
    await box.json(["triggers", "save", "Nightly", "--brief", brief]);
    await box.json(RUN);
    expect(lastRequest()).toContain(sent);
  }
});
