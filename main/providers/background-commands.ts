import { descendantsOf } from "#main/system/process-tree.ts";
import { system } from "#main/system/this-system.ts";

export interface BackgroundCommand {
  /** Also names its process group. */
  pid: number;
  text: string;
}

const SHELL = /^(\S*\/)?-?(ba|z|da|fi|k)?sh(\s|$)/;
const SANDBOX = /^\S*(sandbox|sandbox-exec|bwrap)\s/;
const MAX_DEPTH = 6;
const MAX_TEXT = 80;

/**
 * A CLI starts each command in a session of its own, and its MCP servers in the CLI's. With
 * `inShells`, only a shell counts, for a CLI that may set other programs apart too.
 */
export function commandsUnder(
  cli: number | undefined,
  { inShells = false } = {},
): BackgroundCommand[] {
  return (cli === undefined ? [] : descendantsOf(cli, 1))
    .filter((pid) => system.processes.statusOf(pid).leadsSession)
    .map((pid) => ({
      pid,
      lines: [pid, ...descendantsOf(pid, MAX_DEPTH)].map(system.processes.commandLineOf),
    }))
    .filter(({ lines: [first = ""] }) => first !== "" && (!inShells || SHELL.test(first)))
    .map(({ pid, lines }) => {
      const own = lines.find((line) => line && !SHELL.test(line) && !SANDBOX.test(line));
      return {
        pid,
        text: (own ?? lines.at(-1) ?? "").replaceAll(/\p{Cc}+/gu, " ").slice(0, MAX_TEXT),
      };
    });
}
