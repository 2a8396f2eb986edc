import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { vi } from "vitest";
import {
  movesIn,
  open,
  READY,
  refuse,
  send,
  textOf,
  turnsOf,
  twoAccounts,
} from "#e2e/support/moves.ts";
import { playClaude, playCodex } from "#e2e/support/scripted-models.ts";
import { claudeService } from "#e2e/support/stand-in/claude.ts";
import { codexService } from "#e2e/support/stand-in/codex.ts";
import { describe, expect, realTest as test } from "#e2e/support/test.ts";
import { PATIENCE_MS } from "#e2e/support/wait.ts";
import { descendantsOf } from "#main/system/process-tree.ts";
import { isAlive } from "#main/system/processes.ts";
import { system } from "#main/system/this-system.ts";

const CLIS = {
  claude: {
    flags: ["--model", "sonnet", "--effort", "low", "--permission-mode", "acceptEdits"],
    settings: { model: "claude-sonnet-5-6", effort: "low" },
    shows: "accept edits on",
    conversations: "projects",
    resumesLast: ["--continue"],
    queueKey: "\r",
    mayRunCommands: ["--permission-mode", "manual", "--allowedTools=Bash"],
  },
  codex: {
    flags: ["-m", "gpt-6-luna", "-c", "model_reasoning_effort=low", "-s", "read-only"],
    settings: { model: "gpt-6-luna", effort: "low" },
    shows: /luna low/i,
    conversations: "sessions",
    resumesLast: ["resume", "--last"],
    queueKey: "\t",
    mayRunCommands: ["--yolo"],
  },
};

async function runIntoLimit(account, terminal, task) {
  refuse(account, task);
  await send(terminal, task);
}

/** Long enough for several looks at an agent that should not move. */
const A_WHILE = 4000;

/** Lowers the rule to below an own account that was read at 60 %. */
const crossThreshold = (box) =>
  box.json(["rules", "save", "--id", "keep-working", '{"condition":{"percent":50}}']);

/** Claude serves its own usage cache for a minute, and a running one may write it back. */
async function readAgain(box, account) {
  const file = join(box.home, ".claude.json");
  await vi.waitFor(
    async () => {
      if (account.provider === "claude") {
        const { cachedUsageUtilization: _, ...state } = JSON.parse(readFileSync(file, "utf8"));
        writeFileSync(`${file}.new`, JSON.stringify(state));
        renameSync(`${file}.new`, file);
      }
      const { accounts } = await box.json(["usage", "--refresh"]);
      const [session] = accounts.find(({ id }) => id === account.id).gauges;
      expect(session.usedPercent).toBe(account.state.session);
    },
    { timeout: PATIENCE_MS, interval: 1000 },
  );
}

describe.for(Object.keys(CLIS))("%s", (provider) => {
  const cli = CLIS[provider];

  test.for([
    { made: "by Spillway", withDir: false },
    { made: "by the user", withDir: true },
  ])(
    "goes on from its limit, as it was, on a spare made $made",
    { tags: ["mac-like"] },
    async ({ withDir }, { box }) => {
      const { own, spare, snapshot } = await twoAccounts(box, provider, { withDir });
      const changed = snapshot();
      const signIns = () => [own, spare].map(({ tokenFile }) => readFileSync(tokenFile, "utf8"));
      const before = signIns();
      const terminal = await open(box, provider, [provider, ...cli.flags]);
      await send(terminal, "remember-the-heron");
      await terminal.waitFor(`Reply from ${own.id}`);

      await runIntoLimit(own, terminal, "second-task");
      await terminal.waitFor(`Reply from ${spare.id}`);
      await terminal.waitFor("Moved this agent to");
      await terminal.waitFor(cli.shows);

      const [first] = turnsOf(spare);
      expect(first).toMatchObject({ ...cli.settings, prompt: expect.stringContaining("Continue") });
      expect(textOf(first)).toMatch(/remember-the-heron[^]*Reply from[^]*second-task/);
      if (provider === "codex") expect(textOf(first)).toContain("`sandbox_mode` is `read-only`");

      const spent = own.turns().length;
      await send(terminal, "third-task");
      await expect.poll(() => turnsOf(spare).at(-1).prompt).toContain("third-task");
      expect(own.turns()).toHaveLength(spent);
      expect(readdirSync(join(own.dir, cli.conversations), { recursive: true }).join()).toContain(
        ".jsonl",
      );
      expect(await movesIn(box)).toMatchObject([{ outcome: "done", accountId: spare.id }]);

      expect(signIns()).toEqual(before);
      // Codex notes in its settings which hints it has shown.
      expect(changed().filter((file) => !file.endsWith("config.toml"))).toEqual([]);
      // The conversation tells of a limit, which was the old account's.
      const { accounts } = await box.json(["usage", "--refresh"]);
      expect(accounts.find(({ id }) => id === spare.id).gauges[0].usedPercent).toBe(10);

      // The first account goes on from where the spare stopped.
      await terminal.waitFor(new RegExp(`third-task[^]*Reply from ${spare.id}`));
      await sleep(1000);
      terminal.kill("SIGHUP");
      await terminal.done;
      own.set({ turn: "ok" });
      const onFirst = [...box.cli, "run", "--account", own.id, "--", provider];
      const later = await open(box, provider, [...onFirst, ...cli.resumesLast]);
      await later.waitFor("third-task");
      await send(later, "fourth-task");
      await expect
        .poll(() => textOf(turnsOf(own).at(-1)))
        .toMatch(/heron[^]*third-task[^]*fourth-task/);
    },
  );

  test("moves only between turns, and not while a message is half typed", async ({ box }) => {
    const { own, spare } = await twoAccounts(box, provider);
    const terminal = await open(box, provider, [...box.cli, "run", "--", provider]);
    own.set({ turn: "slow", slowMs: 120_000, session: 99 });
    await send(terminal, "long-task");
    await expect.poll(() => turnsOf(own)).toHaveLength(1);
    await readAgain(box, own);
    await sleep(A_WHILE);
    terminal.type("half-typed");
    await terminal.waitFor("half-typed");

    own.set({ turn: "ok" });
    own.release();
    await terminal.waitFor(`Reply from ${own.id}`);
    await sleep(A_WHILE);
    // Near a limit Codex offers a lighter model, in a menu that hides the message.
    if (terminal.screen().includes("Approaching rate limits")) terminal.type("\x1B");
    await terminal.waitFor("half-typed");
    expect(await movesIn(box)).toEqual([]);

    terminal.type("\r");
    await expect.poll(() => movesIn(box), { interval: 1000 }).toMatchObject([{ outcome: "done" }]);
    expect(turnsOf(spare)).toEqual([]);
    await send(terminal, "next-task");
    await terminal.waitFor(`Reply from ${spare.id}`);
    expect(textOf(turnsOf(spare)[0])).toMatch(/long-task[^]*half-typed[^]*next-task/);
  });

  test("messages that wait in its queue at the limit go along", async ({ box }) => {
    const { own, spare } = await twoAccounts(box, provider);
    const terminal = await open(box, provider);
    own.set({ turn: "slow", slowMs: 120_000 });
    await send(terminal, "long-task");
    await expect.poll(() => turnsOf(own)).toHaveLength(1);
    for (const task of ["heron-task", "otter-task", "stoat-task"]) {
      await send(terminal, task, cli.queueKey);
      // The turn ends before Spillway can be sure to have seen the last one in the queue.
      await sleep(task === "stoat-task" ? 100 : 500);
    }

    // After a limit, Codex reads its usage before it sends the next.
    own.set({ usageDelayMs: 7000 });
    refuse(own, "heron-task");
    own.release();
    await terminal.waitFor(`Reply from ${spare.id}`, 60_000);
    expect(textOf(turnsOf(spare)[0])).toMatch(/heron-task[^]*otter-task[^]*stoat-task/);
  });

  test(
    "two agents in one folder each keep their own conversation",
    { tags: ["mac-like"] },
    async ({ box }) => {
      const { own, spare } = await twoAccounts(box, provider);
      const terminals = { heron: await open(box, provider), otter: await open(box, provider) };
      refuse(own, "-task");
      for (const [name, terminal] of Object.entries(terminals))
        await send(terminal, `${name}-task`);
      for (const terminal of Object.values(terminals))
        await terminal.waitFor(`Reply from ${spare.id}`);

      const tasks = turnsOf(spare).map((turn) => [
        ...new Set(textOf(turn).match(/(heron|otter)-task/g)),
      ]);
      expect(new Set(tasks.map(String))).toEqual(new Set(["heron-task", "otter-task"]));
      expect(terminals.heron.screen()).toContain("heron-task");
      expect(terminals.otter.screen()).toContain("otter-task");
    },
  );

  test("stays when the spare has no real room, and is told when work can resume", async ({
    box,
  }) => {
    const { own, spare } = await twoAccounts(box, provider, {
      second: { session: 97, sessionResetsAt: Date.now() + 3_000_000 },
    });
    const terminal = await open(box, provider);
    await runIntoLimit(own, terminal, "a-task");

    await terminal.waitFor(/no\s+real\s+room[^]*Work\s+can\s+resume\s+in\s+(4\d|50)\s+min/);
    expect(spare.turns()).toEqual([]);
    expect(await movesIn(box)).toMatchObject([{ outcome: "blocked" }]);
  });

  test("goes back with its conversation when the spare refuses it", async ({ box }) => {
    const { own, spare } = await twoAccounts(box, provider, { second: { turn: "401" } });
    const terminal = await open(box, provider);
    await send(terminal, "remember-the-heron");
    await terminal.waitFor(`Reply from ${own.id}`);
    await runIntoLimit(own, terminal, "second-task");

    await expect
      .poll(() => movesIn(box), { interval: 1000 })
      .toMatchObject([{ outcome: "failed", accountId: own.id }]);
    await terminal.waitFor("could not resume on");
    expect(spare.turns()).not.toEqual([]);

    own.set({ turn: "ok" });
    await terminal.waitFor(READY[provider]);
    await send(terminal, "third-task");
    await expect
      .poll(() => textOf(turnsOf(own).at(-1)))
      .toMatch(/heron[^]*second-task[^]*third-task/);
  });

  test(
    "waits for a command in the background, and names it when the limit ends it",
    { tags: ["mac-like"] },
    async ({ box }) => {
      const { own, spare } = await twoAccounts(box, provider, { first: { session: 60 } });
      const terminal = await open(box, provider, [provider, ...cli.mayRunCommands]);
      const input = { command: "sleep 300 && echo", run_in_background: true };
      const script = `await tools.exec_command({cmd:"${input.command}",yield_time_ms:300})`;
      const done = { text: "It is running" };
      playClaude(box, (results) => (results.length > 0 ? done : { name: "Bash", input }));
      playCodex(box, (results, { body }) =>
        results.length > 0 || body.text?.format ? done : { script },
      );
      await send(terminal, "start-the-server");
      await terminal.waitFor(done.text);
      claudeService.addRoutes(box.standIn);
      codexService.addRoutes(box.standIn);
      const serverIn = () =>
        descendantsOf(terminal.pid, 9).find(
          (pid) => system.processes.commandLineOf(pid) === "sleep 300",
        );
      await expect.poll(serverIn).toBeDefined();
      const server = serverIn();

      await crossThreshold(box);
      await terminal.waitFor(/background\s+commands\s+end/);
      await runIntoLimit(own, terminal, "second-task");
      await terminal.waitFor(
        /Moved[^›❯]*ended\s+1\s+background\s+command:\s+`sleep\s+300`/,
        60_000,
      );
      expect(turnsOf(spare)[0].prompt).toContain("`sleep 300`");
      expect(JSON.stringify(await movesIn(box))).not.toContain("sleep");
      await expect.poll(() => isAlive(server)).toBe(false);
    },
  );

  test("with nowhere to go it continues at the reset, and is told so once", async ({ box }) => {
    const { own } = await twoAccounts(box, provider, { second: { session: 100 } });
    const terminal = await open(box, provider);
    const resetsAt = Date.now() + 15_000;
    own.set({ sessionResetsAt: resetsAt, turn: () => (Date.now() < resetsAt ? "limit" : "ok") });
    await send(terminal, "a-task");

    if (provider === "claude") {
      await terminal.waitFor(/This\s+agent\s+stays[^]*automatically/);
      await sleep(resetsAt + 5000 + A_WHILE - Date.now());
    } else await terminal.waitFor(`Reply from ${own.id}`, 60_000);
    const told = turnsOf(own).filter(({ prompt }) => prompt.includes("has been lifted"));
    expect(told).toHaveLength(provider === "claude" ? 0 : 1);
  });

  test("Ctrl-Z and fg work while it is watched", { tags: ["mac-like"] }, async ({ box }) => {
    const { own } = await twoAccounts(box, provider);
    const terminal = box.terminal(["bash", "--norc", "-i"]);
    terminal.type(`${provider}\r`);
    await terminal.waitFor(READY[provider], 60_000);
    terminal.type("\x1A");
    await terminal.waitFor("Stopped");
    terminal.type("fg\r");
    await terminal.waitFor(READY[provider]);
    // Codex throws away what is typed while it takes the terminal back.
    await expect
      .poll(() => (terminal.type("z"), terminal.screen()), { interval: 300 })
      .toMatch(/[›❯]\sz/);
    await send(terminal, "after-fg");
    await terminal.waitFor(`Reply from ${own.id}`);
  });
});

test("a question of trust goes to the user, and a No brings the agent back", async ({ box }) => {
  const { own, spare } = await twoAccounts(box, "claude", { withDir: true });
  const file = join(spare.dir, ".claude.json");
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), projects: {} }));
  const terminal = await open(box, "claude");
  await runIntoLimit(own, terminal, "remember-the-heron");

  await terminal.waitFor("Trust this folder?");
  await sleep(A_WHILE);
  expect([spare.turns(), await movesIn(box)]).toEqual([[], []]);

  terminal.type("\r");
  await terminal.waitFor("could not resume on");
  await terminal.waitFor(/remember-the-heron[^]*hit your/);
  expect(readFileSync(file, "utf8")).not.toMatch(/"hasTrustDialogAccepted": ?true/);
});

test("a mode that the user narrowed stays narrowed, and a late starter moves too", async ({
  box,
}) => {
  const { own, spare } = await twoAccounts(box, "claude");
  mkdirSync(join(box.project, "more"));
  const terminal = await open(box, "claude", [
    "claude",
    "--permission-mode",
    "acceptEdits",
    "--add-dir",
    "more",
  ]);
  terminal.type("\x1B[Z");
  await terminal.waitFor("plan mode on");
  own.set({ turn: "limit", session: 100 });
  await send(terminal, "a-task");
  await terminal.waitFor(`Reply from ${spare.id}`);
  await terminal.waitFor("plan mode on");

  await readAgain(box, own);
  const late = box.terminal(["claude"]);
  await late.waitFor("Moved this agent to", 60_000);
  await send(late, "late-task");
  await late.waitFor(`Reply from ${spare.id}`);
});

test("a mode chosen before the first turn, and a model chosen after one, are kept", async ({
  box,
}) => {
  const { own, spare } = await twoAccounts(box, "claude", { first: { session: 60 } });
  const argv = ["claude", "--model", "sonnet", "--permission-mode", "acceptEdits"];
  const terminal = await open(box, "claude", argv);
  terminal.type("\x1B[Z");
  await terminal.waitFor("plan mode on");
  await crossThreshold(box);
  await sleep(A_WHILE);
  expect(await movesIn(box)).toEqual([]);

  await send(terminal, "/model opus");
  await terminal.waitFor("Set model to");
  await sleep(A_WHILE);
  await send(terminal, "first-task");
  await terminal.waitFor("Moved this agent to");
  await terminal.waitFor("plan mode on");
  await send(terminal, "second-task");
  await terminal.waitFor(`Reply from ${spare.id}`);
  expect([...turnsOf(own), ...turnsOf(spare)].map(({ model }) => model)).toEqual([
    "claude-opus-5-6",
    "claude-opus-5-6",
  ]);
});

test("the conversation that Codex left by /new does not come back in a move", async ({ box }) => {
  const { own, spare } = await twoAccounts(box, "codex", { first: { session: 60 } });
  const terminal = await open(box, "codex");
  await send(terminal, "old-task");
  await terminal.waitFor(`Reply from ${own.id}`);
  await send(terminal, "/new");
  await terminal.waitFor("Where should the new conversation run?");
  terminal.type("\r");
  await crossThreshold(box);
  await sleep(A_WHILE);

  await send(terminal, "new-task");
  await terminal.waitFor("Moved this agent to");
  await send(terminal, "next-task");
  await terminal.waitFor(`Reply from ${spare.id}`);
  expect(new Set(textOf(turnsOf(spare)[0]).match(/(old|new|next)-task/g))).toEqual(
    new Set(["new-task", "next-task"]),
  );
});

test.for([
  { provider: "claude", where: "any terminal" },
  { provider: "codex", where: "a terminal of 256 colours" },
  { provider: "codex", where: "a true-colour terminal", env: { COLORTERM: "truecolor" } },
  { provider: "codex", where: "a terminal without colour", env: { NO_COLOR: "1" } },
  { provider: "codex", where: "a terminal that hides its colours", tellsColours: false },
])(
  "what is typed all through a move of $provider in $where arrives whole, after the prompt",
  async ({ provider, env, tellsColours }, { box }) => {
    const { own, spare } = await twoAccounts(box, provider);
    const terminal = await open(box, provider, [provider], { env, tellsColours });
    await runIntoLimit(own, terminal, "a-task");
    await terminal.waitFor("Moving to");

    const words = [];
    const typeWord = () => {
      words.push(`w${words.length}`);
      terminal.type(`${words.at(-1)} `);
    };
    typeWord();
    const typing = setInterval(typeWord, 200);
    await terminal.waitFor(`Reply from ${spare.id}`).finally(() => clearInterval(typing));

    await send(terminal, "the-end");
    await expect
      .poll(() => turnsOf(spare).map(({ prompt }) => prompt))
      .toEqual([
        expect.stringMatching(/has been lifted\.\s*$/),
        expect.stringContaining(`${words.join(" ")} the-end`),
      ]);
  },
);

test("Codex is told to continue once, however slowly it reads its usage", async ({ box }) => {
  const { own, spare } = await twoAccounts(box, "codex", { second: { session: 92 } });
  const terminal = await open(box, "codex");
  await runIntoLimit(own, terminal, "a-task");
  await terminal.waitFor("Moving to");
  spare.set({ usageDelayMs: 5000 });

  await terminal.waitFor(`Reply from ${spare.id}`);
  await sleep(A_WHILE);
  expect(turnsOf(spare)).toMatchObject([{ prompt: expect.stringContaining("Continue") }]);
});

test("a Codex in Plan mode continues in Plan mode", async ({ box }) => {
  const { own, spare } = await twoAccounts(box, "codex");
  const terminal = await open(box, "codex");
  await send(terminal, "first-task");
  await terminal.waitFor("Worked for");
  terminal.type("\x1B[Z");
  await terminal.waitFor("Plan mode (shift+tab");

  await runIntoLimit(own, terminal, "second-task");
  await terminal.waitFor(`Reply from ${spare.id}`);
  const modes = textOf(turnsOf(spare)[0]).match(/<collaboration_mode>.{20}/g);
  expect(modes.at(-1)).toContain("Plan Mode");
});

test("Codex's question of trust goes to the user, and it goes on after a Yes", async ({ box }) => {
  const { own, spare } = await twoAccounts(box, "codex", { withDir: true });
  const file = join(spare.dir, "config.toml");
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(box.project, "/elsewhere"));
  const terminal = await open(box, "codex");
  await runIntoLimit(own, terminal, "a-task");

  await terminal.waitFor(/trust/i);
  await sleep(A_WHILE);
  expect([spare.turns(), await movesIn(box)]).toEqual([[], []]);

  terminal.type("\r");
  await terminal.waitFor(`Reply from ${spare.id}`);
  expect(turnsOf(spare)).toMatchObject([{ prompt: expect.stringContaining("Continue") }]);
});

test("a pinned agent stays", async ({ box }) => {
  const { own, spare } = await twoAccounts(box, "claude", {
    first: { session: 100, turn: "limit" },
  });
  const terminal = await open(box, "claude", [
    ...box.cli,
    "run",
    "--account",
    own.id,
    "--",
    "claude",
  ]);
  await send(terminal, "a-task");
  await terminal.waitFor("hit your");
  await sleep(A_WHILE);
  expect([spare.turns(), await movesIn(box)]).toEqual([[], []]);
});
