import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { movesIn, open } from "#e2e/support/moves.ts";
import { addAccount, rule, useRules, useShims } from "#e2e/support/rules.ts";
import { expect, test } from "#e2e/support/test.ts";
import { readText } from "#main/system/files.ts";

const MOVE = { kind: "switch-running" };

async function watched(box, provider, behaviour) {
  const own = box.signIn(provider);
  const spare = await addAccount(box, provider, { name: "spare" });
  await useRules(box, rule("move", MOVE, { provider }));
  await useShims(box);
  box.fake(provider, behaviour);
  return { own, spare };
}

function replaceProgram(box, name, script) {
  const program = join(box.clisDir, name);
  rmSync(program);
  writeFileSync(program, `#!/bin/sh\n${script}`, { mode: 0o755 });
}

/** The fake takes keys at any pace. */
async function say(terminal, text) {
  terminal.type(text);
  await terminal.waitFor(`❯ ${text}`);
  terminal.type("\r");
}

const runningIn = async (box) => (await box.json(["running"])).agents;

async function heldAgent(box) {
  await expect.poll(async () => (await runningIn(box))[0]?.moves).toBeTruthy();
  return (await runningIn(box))[0];
}

test("an agent that may be moved still has its arguments, the terminal and its exit code", async ({
  box,
}) => {
  await watched(box, "claude", { waitFor: ["SIGQUIT"], exitCode: 7 });
  const terminal = box.terminal(["bash", "--norc", "-i"]);
  terminal.type(`claude 'two words' ''\r`);
  await terminal.waitFor("waiting");
  expect(box.launches()).toMatchObject([{ argv: ["two words", ""], tty: true }]);

  terminal.resize(100, 30);
  await terminal.waitFor("got SIGWINCH");
  terminal.type("\x03");
  await terminal.waitFor("got SIGINT");
  terminal.type("\x1A");
  await terminal.waitFor("Stopped");
  terminal.type("fg; echo ended with $?; stty -a\r");
  await expect
    .poll(() => (terminal.resize(90 + (Date.now() % 9), 31), terminal.screen()))
    .toMatch(/Stopped[^]*got SIGWINCH/);
  terminal.type("\x1C");

  expect(await terminal.waitFor(/ended with \d[^]*icanon/)).toMatch(
    /with 7[^]*\sopost[^]*\sicanon/,
  );
});

test("all that it prints as it ends is shown", async ({ box }) => {
  await watched(box, "claude", {});
  replaceProgram(box, "claude", "seq 50000; echo farewell; exit 3");

  const terminal = box.terminal(["bash", "--norc", "-i"]);
  terminal.type("claude; echo ended with $?\r");
  expect(await terminal.waitFor(/ended with \d/)).toContain("50000\nfarewell\nended with 3");
});

test("a signal that is sent to us reaches it", async ({ box }) => {
  await watched(box, "claude", { waitFor: ["SIGTERM"], exitCode: 5 });
  const terminal = box.terminal(["claude"]);
  await terminal.waitFor("waiting");
  terminal.kill("SIGTERM");
  expect(await terminal.done).toEqual({ code: 5, signal: 0 });
});

test("Codex gets --no-daemon only in a terminal, and only where it may be moved", async ({
  box,
}) => {
  await watched(box, "codex", {});
  await box.terminal(["codex", "hi"]).done;
  await box.terminal(["codex", "exec", "hi"]).done;
  await useRules(box, rule("move", MOVE));
  await box.terminal(["codex", "hi"]).done;
  await box.terminal([...box.cli, "run", "--movable", "--", "codex", "hi"]).done;
  expect(box.launches().map(({ argv }) => argv)).toEqual([
    ["--no-daemon", "hi"],
    ["exec", "hi"],
    ["hi"],
    ["--no-daemon", "hi"],
  ]);
});

test("a Codex that has no --no-daemon starts without it", async ({ box }) => {
  await watched(box, "codex", { help: "--model <MODEL>" });
  await box.terminal(["codex", "hi"]).done;
  expect(box.launches()).toMatchObject([{ argv: ["hi"] }]);
});

test("zsh's <(…) reaches it, and tmux would name its window after it", async ({ box }) => {
  await watched(box, "claude", {});
  const holder = "$(ps -o ppid= -p $PPID)";
  replaceProgram(box, "claude", `cat "$2" "\${3#*=}"; echo "held by $(ps -o args= -p ${holder})"`);

  const line = "claude --mcp-config <(echo servers) --settings=<(echo settings)";
  const terminal = box.terminal(["zsh", "-fc", line]);
  await terminal.done;
  expect(terminal.screen()).toMatch(/^servers\nsettings\nheld by claude\s*$/);
});

test("what it writes to zsh's >(…) arrives", async ({ box }) => {
  await watched(box, "claude", {});
  replaceProgram(box, "claude", 'echo one > "$2"; echo two >> "$2"');

  const line = "claude --debug-file >(cat > log; echo ended >> log); read";
  box.terminal(["zsh", "-fc", line]);
  await expect.poll(() => readText(join(box.project, "log"))).toBe("one\ntwo\nended\n");
});

test.for([
  { args: ["--novel", "its-value"], kept: ["--novel", "its-value"] },
  { args: ["--novel", "--", "a-task"], kept: ["--novel"] },
])("a flag that we do not know moves whole: $args", async ({ args, kept }, { box }) => {
  const { own, spare } = await watched(box, "claude", { chats: true });
  own.set({ turn: "limit" });
  const terminal = await open(box, "claude", ["claude", ...args]);
  if (!args.includes("a-task")) await say(terminal, "a-task");

  await terminal.waitFor(`Reply from ${spare.id}`);
  const { argv } = box.launches().at(-1);
  expect(argv.slice(argv.indexOf("--novel"), argv.indexOf("--"))).toEqual(kept);
});

test("an agent that starts on neither account is not said to be back", async ({ box }) => {
  const { own } = await watched(box, "claude", { chats: true });
  const terminal = await open(box, "claude");
  box.fake("claude", { exitCode: 2 });
  own.set({ turn: "limit" });
  await say(terminal, "a-task");

  expect(await terminal.done).toMatchObject({ code: 2 });
  expect(terminal.screen()).toContain("did not start again");
  expect(await movesIn(box)).toMatchObject([
    { outcome: "failed", summary: expect.stringContaining("did not start again") },
  ]);
});

test("a move by hand says what it waits for, can be taken back, and is made", async ({ box }) => {
  const { spare } = await watched(box, "claude", { chats: true });
  const terminal = await open(box, "claude");
  await say(terminal, "first-task");
  await terminal.waitFor("Reply from");
  const { pid, moves } = await heldAgent(box);
  expect(moves).toMatchObject({ waitingFor: null, accounts: [{ id: spare.id }] });

  terminal.type("half");
  await terminal.waitFor("❯ half");
  const move = ["running", "move", `${pid}`];
  const waiting = "once you have sent or cleared your message";
  expect(await box.json(move)).toEqual({
    outcome: "waiting",
    summary: expect.stringContaining(waiting),
  });
  await terminal.waitFor(waiting);
  expect((await heldAgent(box)).moves).toMatchObject({
    isAsked: true,
    waitingFor: expect.stringContaining(waiting),
  });

  await box.json(["running", "stay", `${pid}`]);
  await expect.poll(async () => (await heldAgent(box)).moves.waitingFor).toBeNull();
  terminal.type("\r");
  await box.json(move);
  await expect
    .poll(() => movesIn(box))
    .toMatchObject([{ outcome: "done", accountId: spare.id, ruleIds: [] }]);
  expect(await heldAgent(box)).toMatchObject({
    pid,
    placement: { accountId: spare.id },
    moves: { isAsked: false },
  });
});

test("with nowhere to go it continues at the reset, unless a key cancels that", async ({ box }) => {
  const own = box.signIn("claude");
  await useRules(box, rule("move", MOVE));
  await useShims(box);
  box.fake("claude", { chats: true });
  const [patient, cancelled] = [await open(box, "claude"), await open(box, "claude")];

  const resetsAt = Date.now() + 20_000;
  own.set({ sessionResetsAt: resetsAt, turn: () => (Date.now() < resetsAt ? "limit" : "ok") });
  for (const terminal of [patient, cancelled]) await say(terminal, "a-task");
  for (const terminal of [patient, cancelled]) await terminal.waitFor(/continues\s+in\s+\d+\s+s/);
  cancelled.type(" ");

  await patient.waitFor(`Reply from ${own.id}`, 60_000);
  await sleep(2000);
  expect(own.turns().filter(({ prompt }) => prompt.includes("Continue"))).toHaveLength(1);
  expect(cancelled.screen()).not.toContain("Reply from");
});

test.for([
  [["handover", "--to", "codex"], "This folder has no conversation"],
  [["handover", "--to", "codex", "nonesuch"], 'the id or name "nonesuch"'],
  [["handover", "--to", "nobody"], "nobody"],
  [["running", "move", "1"], "No agent runs as process 1"],
])("%s is refused by its cause", async ([args, cause], { box }) => {
  box.signIn("claude");
  expect(await box.spillway(args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});
