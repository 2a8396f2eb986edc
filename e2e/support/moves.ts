import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readJson, writeFiles } from "./lived-in/files.ts";
import { livedIn, type Machine, stopCodexDaemon } from "./lived-in/lived-in.ts";
import type { ProviderName } from "./makers.ts";
import { addAccount, rule, useRules, useShims } from "./rules.ts";
import type { Sandbox, SignedIn, SignInOptions } from "./sandbox.ts";
import type { StandInAccount, Turn } from "./stand-in/account.ts";
import type { Terminal, TerminalOptions } from "./terminal.ts";

/** What each real CLI shows once it takes input. */
export const READY = {
  claude: /❯[^]*(shift\+tab|shortcuts|my status line)/,
  codex: /Ask Codex[^]*~\/project/,
};

interface TwoAccountsOptions {
  first?: SignInOptions;
  second?: SignInOptions;
  /** The second is a directory of the user's own, added with `--dir`. */
  withDir?: boolean;
  /** In place of "keep-working". */
  rules?: object[];
}

/** On the lived-in machine, with the shims, and the rule "keep-working", which moves agents at 99 %. */
export async function twoAccounts(
  box: Sandbox,
  provider: ProviderName,
  { first, second, withDir = false, rules }: TwoAccountsOptions = {},
): Promise<Machine & { own: SignedIn; spare: SignedIn }> {
  const user = provider === "codex" ? "claude-and-codex" : "one-claude";
  const machine = await livedIn(box, { user, [provider]: first });
  const { claude, codex } = machine as { claude: SignedIn; codex?: SignedIn };
  const own = provider === "claude" ? claude : (codex ?? box.signIn(provider, first));
  const options = { name: "spare", ...second };
  const spare = await (withDir ? addAccount : addOurAccount)(box, provider, options);
  const moving = rule("keep-working", { kind: "switch-running" }, { provider, percent: 99 });
  await useRules(box, ...(rules ?? [moving]));
  await useShims(box);
  return { ...machine, own, spare };
}

/** The commonest user, with the shims and a rule that hands agents from one CLI to the other at 99 %. */
export async function claudeAndCodex(
  box: Sandbox,
  from: "claude" | "codex",
  action: object = {},
): Promise<Machine & { own: SignedIn; other: SignedIn }> {
  const machine = await livedIn(box, { user: "claude-and-codex" });
  const to = from === "claude" ? "codex" : "claude";
  const over = { kind: "switch-running", provider: to, acceptTargetSettings: true, ...action };
  await useRules(box, rule("keep-working", over, { provider: from, percent: 99 }));
  await useShims(box);
  return { ...machine, own: machine[from], other: machine[to] };
}

/** A directory where Spillway makes them, with no more in it than the CLI's sign-in leaves. */
export async function addOurAccount(
  box: Sandbox,
  provider: ProviderName,
  options: SignInOptions & { name: string },
): Promise<SignedIn> {
  const dir = join(box.spillwayHome, "accounts", `${provider}-${options.name}`);
  const account = box.signIn(provider, { ...options, dir });
  if (provider === "codex") {
    rmSync(join(dir, "config.toml"));
    box.onDispose(() => stopCodexDaemon(dir));
  }
  if (provider === "claude") {
    const { oauthAccount } = readJson(join(dir, ".claude.json"));
    writeFiles(dir, { ".claude.json": { oauthAccount } });
  }
  await box.json(["accounts", "add", provider, options.name, "--dir", dir]);
  return account;
}

export async function open(
  box: Sandbox,
  provider: keyof typeof READY,
  argv: string[] = [provider],
  options?: TerminalOptions,
): Promise<Terminal> {
  const terminal = box.terminal(argv, options);
  await terminal.waitFor(READY[provider], 60_000);
  return terminal;
}

/** The CLIs take a quick Enter for part of a paste. */
export async function send(terminal: Terminal, text: string, key = "\r"): Promise<void> {
  terminal.type(text);
  await terminal.waitFor(text);
  await sleep(600);
  terminal.type(key);
}

/** Only this task is refused: a refused request for a title would open Codex's menu about limits. */
export function refuse(account: StandInAccount, task: string): void {
  account.set({ turn: (turn) => (isWork(turn) && textOf(turn).includes(task) ? "limit" : "ok") });
}

/** What Activity tells of running agents, newest first. */
export async function movesIn(box: Sandbox): Promise<object[]> {
  const { entries } = await box.json<{ entries: { kind: string }[] }>(["activity"]);
  return entries.filter(({ kind }) => kind === "move");
}

export function turnsOf(account: StandInAccount): Turn[] {
  return account.turns().filter(isWork);
}

export function textOf(turn: Turn): string {
  return JSON.stringify(turn.body);
}

/** The CLIs also ask for a title: Claude with no tools, Codex with a schema for the answer. */
function isWork({ body }: Turn): boolean {
  const { messages, tools, text } = body as {
    messages?: unknown;
    tools?: unknown[];
    text?: { format?: unknown };
  };
  return messages ? Boolean(tools?.length) : !text?.format;
}
