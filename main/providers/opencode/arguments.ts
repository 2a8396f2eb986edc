import { resolve } from "node:path";
import { CommandLine, type Grammar } from "../command-line.ts";
import type { Invocation } from "../launch-syntax.ts";

const GRAMMAR: Grammar = {
  aliases: {
    "-c": "--continue",
    "-f": "--file",
    "-h": "--help",
    "-i": "--interactive",
    "-m": "--model",
    "-p": "--password",
    "-s": "--session",
    "-u": "--username",
    "-v": "--version",
  },
  takeValue: `--agent --attach --command --dir --format --hostname --log-level --mdns-domain --model
    --password --port --prompt --replay-limit --session --title --username --variant`.split(/\s+/),
  takeList: ["--cors", "--file"],
};

const CHORES =
  `agent auth completion db debug export import mcp models plug plugin providers session
  stats uninstall upgrade`.split(/\s+/);

/** Subcommands that spend quota, and take no model of their own. */
const HOSTS = ["acp", "attach", "github", "pr", "serve", "web"];

export interface OpencodeCommand {
  line: CommandLine;
  isLaunch: boolean;
  headless: boolean;
  host: string | undefined;
}

export function parse({ args }: Pick<Invocation, "args">): OpencodeCommand {
  const line = new CommandLine(args, GRAMMAR);
  const [first = ""] = line.leadingWords;
  return {
    line,
    isLaunch: !line.has("--help", "--version") && !CHORES.includes(first),
    headless: first === "run",
    host: HOSTS.find((host) => host === first),
  };
}

/** Without `run`, a bare word is a folder. */
export function workingFolder({ line, headless }: OpencodeCommand, cwd: string): string {
  return resolve(cwd, (headless ? line.value("--dir") : line.words[0]) ?? ".");
}

/** Sets a flag. A new one goes after `run`, which alone knows some of them. */
export function withFlag(args: readonly string[], flag: [name: string, value: string]): string[] {
  const [first, ...rest] = args;
  return first === "run"
    ? [first, ...parse({ args: rest }).line.with(flag)]
    : parse({ args }).line.with(flag);
}
