import { CommandLine, type Grammar } from "../command-line.ts";
import type { Invocation } from "../launch-syntax.ts";

const GRAMMAR: Grammar = {
  aliases: {
    "-c": "--continue",
    "-h": "--help",
    "-i": "--prompt-interactive",
    "-p": "--print",
    "--prompt": "--print",
  },
  takeValue: `--add-dir --agent --conversation --effort --input-format --json-schema --log-file
    --mode --model --output-format --print --print-timeout --project
    --prompt-interactive`.split(/\s+/),
  longFlagsTakeOneDash: true,
};

const CHORES =
  "agent agents changelog help install mcp mic-serve models plugin plugins update".split(" ");

export function parse({ args }: Pick<Invocation, "args">): CommandLine {
  return new CommandLine(args, GRAMMAR);
}

export function isLaunch(line: CommandLine): boolean {
  const asksForUsage = ["/usage", "/quota"].includes(line.value("--print")?.trim() ?? "");
  return !asksForUsage && !line.has("--help", "--version") && !CHORES.includes(line.words[0] ?? "");
}
