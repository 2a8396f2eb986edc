import { buildHistory } from "#e2e/support/histories.ts";
import { copilotSettings } from "#e2e/support/lived-in/copilot-files.ts";
import { writeFiles } from "#e2e/support/lived-in/files.ts";
import { livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { movesIn, open, refuse, send, textOf, turnsOf, twoAccounts } from "#e2e/support/moves.ts";
import { rule, useRules, useShims } from "#e2e/support/rules.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";

const A_START = 90_000;
const AT_REST = /open sidebar/;

const agentIn = async (box) => (await box.json(["running"])).agents[0];

test("a running Copilot goes on from its limit on the spare account, with what the user has chosen since", async ({
  box,
}) => {
  const { own, spare } = await twoAccounts(box, "copilot");
  writeFiles(box.home, copilotSettings(box.home));
  const terminal = box.terminal(["copilot", "--yolo", "-i", "remember-the-heron"]);
  await terminal.waitFor(new RegExp(`Reply from ${own.id}[^]*Allow All`), A_START);
  await send(terminal, "/allow-all off");
  await terminal.waitFor("Manual Approval");
  await send(terminal, "/model claude-haiku-4.5");
  await terminal.waitFor("Model changed");
  refuse(own, "second-task");
  await send(terminal, "second-task");

  // The spare account does not ask about trust again.
  await terminal.waitFor(new RegExp(`Reply from ${spare.id}[^]*Manual Approval`), A_START);
  expect(turnsOf(spare)[0].model).toBe("claude-haiku-4.5");
  expect(textOf(turnsOf(spare)[0])).toMatch(/the-heron.*Reply from.*second-task.*Continue/);
  await expect.poll(() => movesIn(box)).toMatchObject([{ outcome: "done", accountId: spare.id }]);
});

test("past the threshold, it moves only after its turn, its queue and its draft", async ({
  box,
}) => {
  const { own, spare } = await twoAccounts(box, "copilot", { first: { turn: "slow" } });
  const terminal = box.terminal(["copilot", "-i", "heron-task"]);
  await expect.poll(() => turnsOf(own)).toHaveLength(1);
  await send(terminal, "queued-task", "\x11");
  await terminal.waitFor("Queued (1)");
  terminal.type("half-typed");
  own.set({ monthly: 99, turn: "ok" });
  await box.json(["usage", "--refresh"]);
  const waitsFor = async () => JSON.stringify((await agentIn(box)).moves);
  await expect.poll(waitsFor).toContain("turn");

  own.release();
  await expect.poll(waitsFor).toContain("draft");
  expect(textOf(turnsOf(own).at(-1))).toContain("queued-task");
  terminal.type("\x7F".repeat("half-typed".length));
  await expect.poll(() => movesIn(box)).toMatchObject([{ outcome: "done", accountId: spare.id }]);
  await terminal.waitFor(new RegExp(`queued-task[^]*${AT_REST.source}`));
  expect(turnsOf(spare)).toEqual([]);
});

test("a running Claude is handed to Copilot at its limit, and back with what it gained", async ({
  box,
}) => {
  const { claude } = await livedIn(box, { user: "one-claude" });
  const copilot = box.signIn("copilot");
  const over = { kind: "switch-running", provider: "copilot", acceptTargetSettings: true };
  await useRules(box, rule("keep-working", over, { percent: 99 }));
  await useShims(box);
  const { id, expected } = await buildHistory(box, "claude", "image");
  const terminal = await open(box, "claude", ["claude", "--resume", id]);
  refuse(claude, "last-task");
  await send(terminal, "last-task");

  await terminal.waitFor(`Reply from ${copilot.id}`, A_START);
  const sent = textOf(turnsOf(copilot)[0]);
  expect(expected.filter(([, text]) => !sent.includes(text))).toEqual([]);
  expect(sent).toMatch(/took place in Claude.*last-task.*Continue/);
  expect(terminal.screen()).not.toContain("spillway-hand-over");
  await expect.poll(() => movesIn(box)).toMatchObject([{ outcome: "done" }]);

  claude.set({ turn: "ok", session: 1, sessionResetsAt: Date.now() + 5 * 3_600_000 });
  await box.json(["usage", "--refresh"]);
  await box.json(["handover", "--to", "claude"]);
  await terminal.waitFor(/my status line/, A_START);
  await send(terminal, "home-again");
  await expect
    .poll(() => textOf(turnsOf(claude).at(-1)))
    .toMatch(/last-task.*Reply from copilot.*home-again/);
});
