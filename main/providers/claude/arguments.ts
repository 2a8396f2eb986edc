import { CommandLine, type Grammar } from "../command-line.ts";
import type { Invocation } from "../launch-syntax.ts";

const GRAMMAR: Grammar = {
  aliases: {
    "-p": "--print",
    "-c": "--continue",
    "-r": "--resume",
    "-d": "--debug",
    "-n": "--name",
    "-w": "--worktree",
    "-v": "--version",
    "-h": "--help",
    "--allowed-tools": "--allowedTools",
    "--disallowed-tools": "--disallowedTools",
  },
  takeValue: `--agent --agents --append-system-prompt --append-system-prompt-file --autocompact
    --debug-file --effort --environment --fallback-model --input-format --json-schema
    --max-budget-usd --max-thinking-tokens --max-turns --model --name --output-format
    --permission-mode --permission-prompt-tool --permission-prompts --plugin-dir --plugin-url
    --remote-control-session-name-prefix --session-id --setting-sources --settings
    --system-prompt --system-prompt-file --system-prompt-snapshot`.split(/\s+/),
  mayTakeValue: `--cloud --debug --from-pr --prompt-suggestions --remote-control --resume
    --teleport --worktree`.split(/\s+/),
  takeList: "--add-dir --allowedTools --betas --disallowedTools --file --mcp-config --tools".split(
    " ",
  ),
};

const CHORES = `accept-program attach auth auto-mode daemon doctor gateway import install kill logs
  mcp plugin plugins purge rm setup-token stop update upgrade`.split(/\s+/);

/** Subcommands that spend quota, in a session that is not the process we start. */
const HOSTS = ["agents", "respawn", "ultrareview", "remote-control", "rc"];

export function parse({ args }: Pick<Invocation, "args">): CommandLine {
  return new CommandLine(args, GRAMMAR);
}

/** With `--print` every word is a prompt, even "update". */
export function subcommandOf(line: CommandLine): string | undefined {
  const [first = ""] = line.leadingWords;
  return !line.has("--print") && [...CHORES, ...HOSTS].includes(first) ? first : undefined;
}

export function isLaunch(line: CommandLine): boolean {
  if (line.has("--help", "--version")) return false;
  const subcommand = subcommandOf(line) ?? "";
  return !CHORES.includes(subcommand) && !(subcommand === "agents" && line.has("--json"));
}
