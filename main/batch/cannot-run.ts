import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import { attempt } from "es-toolkit";
import type { Env } from "#main/system/environment.ts";
import { foldersOnPath } from "#main/system/find-program.ts";
import { system } from "#main/system/this-system.ts";

const OF_SH = [126, 127];
const OF_CMD = 9009;
const BUILT_INTO_CMD =
  /^(assoc|break|call|cd|chdir|cls|color|copy|date|del|dir|echo|endlocal|erase|exit|for|ftype|goto|if|md|mkdir|mklink|move|path|pause|popd|prompt|pushd|rd|rem|ren|rename|rmdir|set|setlocal|shift|start|time|title|type|ver|verify|vol)\b/i;

/** Whether a shell's failure means that it never ran the command, and not that the command said no. */
export function couldNotRun(
  command: string,
  exitCode: number,
  { cwd, env }: { cwd: string; env: Env },
  { isPosix } = system,
): boolean {
  if (isPosix) return OF_SH.includes(exitCode);
  if (exitCode === OF_CMD) return true;

  // Outside a batch file, cmd ends with a plain 1 for a name that it does not know.
  const [, quoted, bare] = /^\s*(?:"([^"%]+)"|([\w.:\\-]+))(?:\s|$)/.exec(command) ?? [];
  const name = quoted ?? bare;
  if (!name || BUILT_INTO_CMD.test(name)) return false;

  const endings = ["", ...(env.PATHEXT ?? ".COM;.EXE;.BAT;.CMD").split(";")];
  return ![cwd, ...foldersOnPath(env)].some((folder) =>
    endings.some((ending) => isThere(resolve(folder, name + ending))),
  );
}

/** A program from the Microsoft Store is on PATH as a link that cannot be followed. */
function isThere(file: string): boolean {
  return attempt(() => lstatSync(file))[1]?.isDirectory() === false;
}
