import { buildHistory } from "#e2e/support/histories.ts";
import { copilotSettings } from "#e2e/support/lived-in/copilot-files.ts";
import { writeFiles } from "#e2e/support/lived-in/files.ts";
import { livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { movesIn, open, refuse, send, textOf, turnsOf, twoAccounts } from "#e2e/support/moves.ts";
import { rule, useRules, useShims } from "#e2e/support/rules.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";
import { copilotSessions } from "#main/providers/copilot/sessions.ts";
import { standingOf } from "#main/providers/copy-conversation.ts";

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
  const { own, spare } = await twoAccounts(box, "copilot", {
    first: { turn: "slow" },
    withDir: true,
  });
  // It then draws its input box in another way.
  box.env.COLORTERM = "truecolor";
  const terminal = box.terminal(["copilot", "-i", "heron-task"]);
  await expect.poll(() => turnsOf(own)).toHaveLength(1);
  await send(terminal, "queued-task", "\x11");
  await terminal.waitFor("Queued (1)");
  terminal.type("x");
  own.set({ monthly: 99, turn: "ok" });
  await box.json(["usage", "--refresh"]);
  const waitsFor = async () => JSON.stringify((await agentIn(box)).moves);
  await expect.poll(waitsFor).toContain("turn");

  own.release();
  await expect.poll(waitsFor).toContain("cleared your message");
  expect(textOf(turnsOf(own).at(-1))).toContain("queued-task");
  terminal.type("\x7F");
  // A directory of the user's own is given none of the first account's trust.
  await terminal.waitFor("Do you trust", A_START);
  await send(terminal, "");
  await expect.poll(() => movesIn(box)).toMatchObject([{ outcome: "done", accountId: spare.id }]);
  await terminal.waitFor(new RegExp(`queued-task[^]*${AT_REST.source}`));
  expect(turnsOf(spare)).toEqual([]);
  // Or it could never move back.
  const [[left], [copy]] = [own, spare].map(({ dir }) => copilotSessions.list(dir));
  expect(standingOf(left.log, copy.log)).toMatch(/equal|behind/);

  terminal.kill("SIGHUP");
  const leftOver = () => box.run(["pgrep", "-f", `copilot --resume=${copy.id}`]);
  await expect.poll(leftOver).toMatchObject({ stdout: "" });
});

test("a running Claude is handed to Copilot, and goes back from its limit with what it gained", async ({
  box,
}) => {
  const { claude } = await livedIn(box, { user: "one-claude" });
  const copilot = box.signIn("copilot");
  const over = (from, provider) => {
    const action = { kind: "switch-running", provider, acceptTargetSettings: true };
    return rule(from, action, { provider: from, percent: 99 });
  };
  await useRules(box, over("claude", "copilot"), over("copilot", "claude"));
  await useShims(box);
  const { id, expected } = await buildHistory(box, "claude", "image");
  const terminal = await open(box, "claude", ["claude", "--resume", id]);
  // It is refused until the agent's conversation is known.
  const handOver = () => box.spillway(["handover", "--to", "copilot", id, "--json"]);
  await expect.poll(handOver, { interval: 1000 }).toMatchObject({ code: 0 });
  await expect.poll(() => movesIn(box)).toMatchObject([{ outcome: "done" }]);
  await terminal.waitFor(new RegExp(`image-answer[^]*${AT_REST.source}`), A_START);
  await send(terminal, "heron-task");

  await terminal.waitFor(`Reply from ${copilot.id}`, A_START);
  const sent = textOf(turnsOf(copilot)[0]);
  expect(expected.filter(([, text]) => !sent.includes(text))).toEqual([]);
  expect(sent).toContain("took place in Claude");
  expect(terminal.screen()).not.toContain("took place in Claude");

  refuse(copilot, "last-task");
  await send(terminal, "last-task");
  await expect
    .poll(() => textOf(turnsOf(claude).at(-1)))
    .toMatch(/image-prompt.*heron-task.*Reply from copilot.*last-task.*Continue/);
});
