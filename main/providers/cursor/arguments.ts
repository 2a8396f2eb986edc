import { resolve } from "node:path";
import { CommandLine, type Grammar } from "../command-line.ts";
import type { Invocation } from "../launch-syntax.ts";

const GRAMMAR: Grammar = {
  aliases: {
    "-e": "--endpoint",
    "-f": "--force",
    "-h": "--help",
    "-H": "--header",
    "-p": "--print",
    "-v": "--version",
    "-w": "--worktree",
    "--yolo": "--force",
  },
  takeValue: `--add-dir --api-key --endpoint --header --mode --model --output-format --plugin-dir
    --sandbox --workspace --worktree-base`.split(/\s+/),
  mayTakeValue: ["--resume", "--worktree"],
};

const CHORES = `about bedrock create-chat generate-rule help install-shell-integration login logout
  mcp models plugin rule status team uninstall-shell-integration update whoami`.split(/\s+/);

export const SUBCOMMANDS = [...CHORES, "acp", "agent", "ls", "persist", "resume", "worker"];

export function parse({ args }: Pick<Invocation, "args">): CommandLine {
  return new CommandLine(args, GRAMMAR);
}

export function isLaunch(line: CommandLine): boolean {
  return (
    !line.has("--help", "--version", "--list-models") &&
    !CHORES.includes(line.leadingWords[0] ?? "")
  );
}

export function workingFolder(line: CommandLine, cwd: string): string {
  return resolve(cwd, line.value("--workspace") ?? ".");
}
