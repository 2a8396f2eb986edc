import { CommandLine, type Grammar } from "../command-line.ts";
import type { Invocation } from "../launch-syntax.ts";

const GRAMMAR: Grammar = {
  aliases: {
    "-c": "--continue",
    "-C": "--continue",
    "-h": "--help",
    "-m": "--model",
    "-p": "--prompt",
    "-r": "--session",
    "-S": "--session",
    "-V": "--version",
    "-y": "--yolo",
    "--resume": "--session",
  },
  takeValue: "--add-dir --agent --agent-file --model --output-format --prompt --skills-dir".split(
    " ",
  ),
  mayTakeValue: ["--session"],
};

const CHORES =
  `doctor export fork help install-desktop login migrate provider session update upgrade
  vis`.split(/\s+/);

export function parse({ args }: Pick<Invocation, "args">): CommandLine {
  return new CommandLine(args, GRAMMAR);
}

/** Kimi takes no prompt as a bare word, so any word is a subcommand. */
export function subcommandOf(line: CommandLine): string | undefined {
  return line.words[0];
}

export function isLaunch(line: CommandLine): boolean {
  return !line.has("--help", "--version") && !CHORES.includes(subcommandOf(line) ?? "");
}
