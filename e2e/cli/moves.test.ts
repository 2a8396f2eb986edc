import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addAccount, rule, useRules, useShims } from "#e2e/support/rules.ts";
import { expect, test } from "#e2e/support/test.ts";

const MOVE = { kind: "switch-running" };

async function watched(box, provider, behaviour) {
  box.signIn(provider);
  await addAccount(box, provider, { name: "spare" });
  await useRules(box, rule("move", MOVE, { provider }));
  await useShims(box);
  box.fake(provider, behaviour);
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
  const program = join(box.clisDir, "claude");
  rmSync(program);
  writeFileSync(program, "#!/bin/sh\nseq 50000; echo farewell; exit 3", { mode: 0o755 });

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

test("Codex gets --no-daemon only in a terminal, and only while a move rule watches it", async ({
  box,
}) => {
  await watched(box, "codex", {});
  await box.terminal(["codex", "hi"]).done;
  await box.terminal(["codex", "exec", "hi"]).done;
  await useRules(box, rule("move", MOVE));
  await box.terminal([...box.cli, "run", "--movable", "--", "codex", "hi"]).done;
  expect(box.launches().map(({ argv }) => argv)).toEqual([
    ["--no-daemon", "hi"],
    ["exec", "hi"],
    ["hi"],
  ]);
});
