import { mkdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "es-toolkit";
import { readText, replaceFile } from "#main/system/files.ts";
import { isShim } from "#main/system/find-program.ts";
import {
  bashScript,
  cmdScript,
  powerShellScript,
  SUPPORT_FOLDER,
  type WindowsRecipe,
} from "./scripts.ts";

export function scriptFiles(
  directory: string,
  command: string,
): Record<"cmd" | "bash" | "powerShell", string> {
  const bare = join(directory, command);
  return { cmd: `${bare}.cmd`, bash: bare, powerShell: `${bare}.ps1` };
}

/** PowerShell prefers a `.ps1` even where it refuses to run one. With none, it takes the `.cmd`. */
export function writeScripts(
  directory: string,
  recipe: WindowsRecipe,
  { forPowerShell }: { forPowerShell: boolean },
): void {
  const files = scriptFiles(directory, recipe.command);
  const { text, names } = cmdScript(recipe);
  for (const [key, name] of names) {
    const folder = join(directory, SUPPORT_FOLDER, recipe.command, key);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, name), "");
  }

  mkdirSync(directory, { recursive: true });
  writeIfChanged(files.cmd, text);
  writeIfChanged(files.bash, bashScript(recipe));
  if (forPowerShell) writeIfChanged(files.powerShell, powerShellScript(recipe));
  else if (isShim(files.powerShell)) rmSync(files.powerShell);
}

export function removeNames(directory: string, command: string): void {
  rmSync(join(directory, SUPPORT_FOLDER, command), { recursive: true, force: true });
  // It stays while another command uses it.
  attempt(() => rmdirSync(join(directory, SUPPORT_FOLDER)));
}

function writeIfChanged(file: string, text: string): void {
  if (readText(file) !== text) replaceFile(file, text, { mode: 0o755 });
}
