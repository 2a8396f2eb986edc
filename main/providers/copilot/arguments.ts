import { resolve } from "node:path";
import { CommandLine, type Grammar } from "../command-line.ts";
import type { Invocation } from "../launch-syntax.ts";

const GRAMMAR: Grammar = {
  aliases: {
    "-h": "--help",
    "-i": "--interactive",
    "-n": "--name",
    "-p": "--prompt",
    "-r": "--resume",
    "-s": "--silent",
    "-v": "--version",
    "--effort": "--reasoning-effort",
    "--yolo": "--allow-all",
  },
  takeValue: `-C --add-dir --add-github-mcp-tool --add-github-mcp-toolset --additional-mcp-config
    --agent --attachment --auto-tier --config-dir --context --disable-mcp-server --dynamic-retrieval
    --enable-mcp-server --environment-compute-id --environment-host --extension-sdk-path
    --interactive --log-dir --log-level --max-ai-credits --max-autopilot-continues --mcp-github-auth
    --mode --model --name --output-format --plugin-dir --prefer-version --prompt --reasoning-effort
    --session-id --stream --usage-output-file`.split(/\s+/),
  mayTakeValue: "--bash-env --connect --mouse --resume --share --worktree".split(" "),
  takeList: `--allow-tool --allow-url --available-tools --deny-tool --deny-url --excluded-tools
    --secret-env-vars`.split(/\s+/),
};

export const RESUMING_FLAGS = ["--resume", "--continue", "--session-id"];

/** They spend quota, in sessions that others start. */
export const HOST_FLAGS = ["--server", "--headless", "--acp", "--environment-host", "--connect"];

export function parse({ args }: Pick<Invocation, "args">): CommandLine {
  return new CommandLine(args, GRAMMAR);
}

/** A prompt is always a flag's value, so any other word is a subcommand, and few of those spend. */
export function isLaunch(line: CommandLine): boolean {
  const [first, second] = line.leadingWords;
  const spends =
    first === undefined ||
    first === "init" ||
    (first === "workflow" && second === "run") ||
    // The word may be the value of a flag that we do not know.
    line.has("--prompt", "--interactive");
  return spends && !line.has("--help", "--version");
}

export function isHeadless(line: CommandLine, { terminal }: Invocation): boolean {
  return line.has("--prompt") || (!terminal.stdin && !line.has("--interactive"));
}

export function workingFolder(line: CommandLine, cwd: string): string {
  return resolve(cwd, line.value("-C") ?? ".");
}

/** A list flag's rules. Commas part them, except within brackets. */
export function rulesIn(line: CommandLine, flag: string): string[] {
  return line.values(flag).flatMap((value) => value.match(/[^\s,(]+(\(.*?\)(?=,|\s*$))?/gs) ?? []);
}

export function argsWithout(line: CommandLine, ...names: string[]): string[] {
  return line.with([], ({ name }) => names.includes(name));
}
