import { setTimeout as sleep } from "node:timers/promises";
import { addAccount, rule, useRules, useShims } from "./rules.ts";
import type { Sandbox, SignedIn, SignInOptions } from "./sandbox.ts";
import type { StandInAccount, Turn } from "./stand-in/account.ts";
import type { Terminal, TerminalOptions } from "./terminal.ts";

/** What each real CLI shows once it takes input. */
export const READY = {
  claude: /❯[^]*(shift\+tab|shortcuts)/,
  codex: /Ask Codex[^]*~\/project/,
};

/** With the shims, and the rule "keep-working", which moves agents at 99 %. */
export async function twoAccounts(
  box: Sandbox,
  provider: "claude" | "codex" | "grok",
  { first, second }: { first?: SignInOptions; second?: SignInOptions } = {},
): Promise<{ own: SignedIn; spare: SignedIn }> {
  const own = box.signIn(provider, first);
  const spare = await addAccount(box, provider, { name: "spare", ...second });
  await useRules(box, rule("keep-working", { kind: "switch-running" }, { provider, percent: 99 }));
  await useShims(box);
  return { own, spare };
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
