import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  buildHistory,
  directoryOf,
  foundInOrder,
  HISTORY_KINDS,
  historyOf,
  saidIn,
  workOn,
} from "#e2e/support/histories.ts";
import { writeFiles } from "#e2e/support/lived-in/files.ts";
import {
  claudeAndCodex,
  movesIn,
  open,
  READY,
  refuse,
  send,
  textOf,
  turnsOf,
} from "#e2e/support/moves.ts";
import { withStore } from "#e2e/support/store.ts";
import { describe, expect, realTest as test } from "#e2e/support/test.ts";

const RESUME = { claude: ["claude", "--resume"], codex: ["codex", "resume"] };
const A_START = 90_000;

const timesSaid = ({ body }, text) =>
  saidIn(body).filter((piece) => piece[1].includes(text)).length;

async function agentIn(box) {
  await expect.poll(async () => (await box.json(["running"])).agents[0]?.moves).toBeTruthy();
  return (await box.json(["running"])).agents[0];
}

/** By the command, which answers at once if the agent has to wait. */
async function handOver(box, to) {
  const done = async () => (await movesIn(box)).filter(({ outcome }) => outcome === "done").length;
  const before = await done();
  await agentIn(box);
  // As just after a first prompt, when Spillway has yet to see the conversation.
  const forget = "UPDATE running SET agent = json_replace(agent, '$.watched.conversationId', NULL)";
  await withStore(box, (db) => db.exec(forget));
  await box.json(["handover", "--to", to]);
  await expect.poll(done, { interval: 1000 }).toBe(before + 1);
}

async function work(terminal, account, task) {
  account.set({ reply: `${task}-answer` });
  await send(terminal, `${task}-prompt`);
  await terminal.waitFor(`${task}-answer`);
}

describe.for([
  ["claude", "codex"],
  ["codex", "claude"],
])("from %s to %s", ([from, to]) => {
  test.for(HISTORY_KINDS)("a conversation goes on from its limit: %s", async (kind, { box }) => {
    const { own, other, snapshot } = await claudeAndCodex(box, from);
    const { id, expected } = await buildHistory(box, from, kind);
    const changed = snapshot();
    const terminal = await open(box, from, [...RESUME[from], id]);
    refuse(own, "last-task");
    await send(terminal, "last-task");

    await terminal.waitFor(`Reply from ${other.id}`, A_START);
    // Claude closes a call that was cut off as it resumes, in words of its own.
    const closed = expected.map(([by, text]) => [
      by,
      from === "claude" && text === "cut off" ? "interrupted" : text,
    ]);
    const whole = [...closed, ["user", "last-task"], ["user", "Continue where you left off"]];
    expect(foundInOrder(turnsOf(other)[0].body, whole)).toEqual(whole);
    await expect
      .poll(() => movesIn(box), { interval: 1000 })
      .toMatchObject([{ outcome: "done", accountId: other.id, ruleIds: ["keep-working"] }]);
    expect(await agentIn(box)).toMatchObject({
      placement: { provider: to },
      moves: { wayBack: { id: from, hasRoom: false } },
    });
    // Codex notes in its settings which hints it has shown.
    expect(changed().filter((file) => !file.endsWith("config.toml"))).toEqual([]);
  });

  test(
    "two agents in one folder each keep their own conversation",
    { tags: ["mac-like"] },
    async ({ box }) => {
      const { own, other } = await claudeAndCodex(box, from);
      const terminals = { heron: await open(box, from), otter: await open(box, from) };
      refuse(own, "-task");
      for (const [name, terminal] of Object.entries(terminals))
        await send(terminal, `${name}-task`);
      for (const terminal of Object.values(terminals))
        await terminal.waitFor(`Reply from ${other.id}`, A_START);

      const tasks = turnsOf(other).map((turn) =>
        [...new Set(textOf(turn).match(/(heron|otter)-task/g))].join(),
      );
      expect(tasks.toSorted()).toEqual(["heron-task", "otter-task"]);
      for (const [name, terminal] of Object.entries(terminals))
        expect(terminal.screen()).toContain(`${name}-task`);
    },
  );

  test("a target that does not answer leaves the user where they were", async ({ box }) => {
    const { own, other } = await claudeAndCodex(box, from);
    const latestThere = async () =>
      (await historyOf(to)).latest(directoryOf(box, to), box.project, { headless: false })?.id;
    const before = await latestThere();
    other.set({ turn: "401" });
    const terminal = await open(box, from);
    await work(terminal, own, "heron");
    refuse(own, "second-task");
    await send(terminal, "second-task");

    await expect
      .poll(() => movesIn(box), { interval: 1000, timeout: A_START })
      .toMatchObject([
        { outcome: "failed", accountId: own.id, summary: expect.stringContaining("Back on") },
      ]);
    expect(other.turns()).not.toEqual([]);
    expect(await latestThere()).toBe(before);

    own.set({ turn: "ok" });
    await terminal.waitFor(READY[from]);
    await work(terminal, own, "third");
    expect(textOf(turnsOf(own).at(-1))).toMatch(
      /heron-prompt[^]*heron-answer[^]*second-task[^]*third-prompt/,
    );
  });
});

test(
  "there and back twice by hand, with no turn lost or doubled, and its own flags again",
  { tags: ["mac-like"] },
  async ({ box }) => {
    const { own, other } = await claudeAndCodex(box, "claude");
    const terminal = await open(box, "claude", [
      "claude",
      "--model",
      "sonnet",
      "--permission-mode",
      "plan",
    ]);
    const tasks = ["heron", "otter", "stoat", "finch", "vole"];
    for (const [n, task] of tasks.entries()) {
      if (n > 0) await handOver(box, n % 2 ? "codex" : "claude");
      await work(terminal, n % 2 ? other : own, task);
    }

    const last = turnsOf(own).at(-1);
    const said = tasks
      .flatMap((task) => [
        ["user", `${task}-prompt`],
        ["assistant", `${task}-answer`],
      ])
      .slice(0, -1);
    expect(foundInOrder(last.body, said)).toEqual(said);
    expect(said.map(([, text]) => timesSaid(last, text))).toEqual(said.map(() => 1));
    expect(textOf(turnsOf(other)[0])).toMatch(/`sandbox_mode` is `read-only`/);
    expect(last.model).toContain("sonnet");
    await terminal.waitFor("plan mode on");
  },
);

test("the mode in force crosses, Codex asks no trust twice, and the way back is offered", async ({
  box,
}) => {
  const { own, other } = await claudeAndCodex(box, "claude");
  const config = join(other.dir, "config.toml");
  const untrusted = readFileSync(config, "utf8").replaceAll(box.project, "/elsewhere");
  writeFileSync(config, untrusted);
  const terminal = await open(box, "claude", ["claude", "--permission-mode", "acceptEdits"]);
  terminal.type("\x1B[Z");
  await terminal.waitFor("plan mode on");
  own.set({ sessionResetsAt: Date.now() + 40_000 });
  refuse(own, "heron-task");
  await send(terminal, "heron-task");

  await terminal.waitFor(`Reply from ${other.id}`, A_START);
  expect(textOf(turnsOf(other)[0])).toMatch(/`sandbox_mode` is `read-only`/);
  expect(readFileSync(config, "utf8")).not.toContain(`"${box.project}"`);

  own.set({ turn: "ok" });
  await terminal.waitFor("Claude has room again", A_START);
  expect(await agentIn(box)).toMatchObject({ moves: { wayBack: { id: "claude", hasRoom: true } } });
  await handOver(box, "claude");
  await work(terminal, own, "otter");
  expect(textOf(turnsOf(own).at(-1))).toMatch(/heron-task[^]*Reply from codex[^]*otter-prompt/);
});

test("an agent whose conversation cannot be read stays, and says why", async ({ box }) => {
  const { own, other } = await claudeAndCodex(box, "claude");
  const terminal = await open(box, "claude");
  await work(terminal, own, "heron");
  // A draft holds the agent, and is named only once the prompt is known to be in the file.
  terminal.type("otter");
  await terminal.waitFor("otter");
  await box.json(["rules", "save", "--id", "keep-working", '{"condition":{"percent":5}}']);
  await expect.poll(async () => (await agentIn(box)).moves.waitingFor).toContain("or cleared");

  const history = await historyOf("claude");
  const { id } = history.latest(own.dir, box.project, { headless: false });
  rmSync(history.read(own.dir, id).file);
  terminal.type("\x15");
  await terminal.waitFor(/(no\s+conversation|can\s+be\s+read)[^]*This\s+agent\s+stays/);
  expect(other.turns()).toEqual([]);
});

test(
  "a conversation that no agent has open starts here, once the user has agreed",
  { tags: ["mac-like"] },
  async ({ box }) => {
    const { other } = await claudeAndCodex(box, "claude", { acceptTargetSettings: false });
    const said = await workOn(box, "claude", "heron");
    // Codex's sandbox cannot keep it from writing files by their ending.
    writeFiles(box.project, {
      ".claude/settings.json": { permissions: { deny: ["Edit(**/*.lock)"] } },
    });
    const { id } = (await historyOf("claude")).latest(directoryOf(box, "claude"), box.project, {
      headless: true,
    });
    const command = [...box.cli, "handover", "--to", "codex", id];

    const refused = box.terminal(command);
    await refused.waitFor(/\.lock[^]*--accept-target-settings/);
    expect(await refused.done).toMatchObject({ code: 1 });
    expect(await box.run(command, { cwd: box.home })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("another folder's"),
    });

    const terminal = await open(box, "codex", [...command, "--accept-target-settings"]);
    await work(terminal, other, "otter");
    expect(foundInOrder(turnsOf(other)[0].body, said)).toEqual(said);
    expect(await agentIn(box)).toMatchObject({ moves: { wayBack: { id: "claude" } } });
  },
);

test("another CLI takes the conversation as a brief", async ({ box }) => {
  const { own } = await claudeAndCodex(box, "claude", { provider: "grok" });
  const grok = box.signIn("grok");
  await box.json(["usage"]);
  const terminal = await open(box, "claude");
  await work(terminal, own, "heron");
  refuse(own, "last-task");
  await send(terminal, "last-task");

  // Grok has no flag for trust that leaves its settings alone.
  await terminal.waitFor("Do you trust", A_START);
  await expect.poll(async () => (await agentIn(box)).moves.waitingFor).toContain("its questions");
  terminal.type("y");
  await terminal.waitFor(`Reply from ${grok.id}`, A_START);
  expect(grok.turns().map(textOf).join()).toMatch(/heron-prompt[^]*heron-answer[^]*last-task/);
  await expect.poll(() => movesIn(box)).toMatchObject([{ outcome: "done", accountId: grok.id }]);
});
