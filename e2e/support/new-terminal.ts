import { delimiter } from "node:path";
import { expandedFolders, readStoredPath } from "#main/system/windows-path.ts";
import type { ProcessOptions, Result } from "./process.ts";
import type { Sandbox } from "./sandbox.ts";
import { ON_WINDOWS } from "./windows.ts";

/** Runs a line as in a terminal that was opened just now: after `.profile` or, on Windows, with the registry's PATH. */
export function inNewTerminal(
  box: Sandbox,
  line: string,
  options: ProcessOptions = {},
): Promise<Result> {
  if (!ON_WINDOWS) return box.shell(`. ~/.profile && ${line}`, options);
  return box.shell(line, { ...options, env: { PATH: newWindowsPath(box), ...options.env } });
}

function newWindowsPath({ env }: Sandbox): string {
  return (["machine", "user"] as const)
    .flatMap((owner) => expandedFolders(readStoredPath(owner, env), env))
    .join(delimiter);
}
