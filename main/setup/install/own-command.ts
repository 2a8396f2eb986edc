import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Store } from "#main/store/store.ts";
import { readText, replaceFile } from "#main/system/files.ts";
import { terminalRuntime } from "#main/system/runtimes.ts";
import { system } from "#main/system/this-system.ts";
import { movedDataFolder, shimFile } from "../shims/shims.ts";
import { writeScripts } from "../shims/windows/script-files.ts";
import { GONE, PURPOSE, shCommand } from "./command-script.ts";

/**
 * How another program, such as an agent or cron, calls this Spillway. It needs no PATH and no
 * variable. The app's is one path in the data folder, which holds when the app moves. Not on
 * Windows, where only cmd could run that file, and the installer keeps the app in one place.
 */
export function ownCommand(store: Store): [program: string, ...args: string[]] {
  return process.versions.electron && system.isPosix
    ? [commandFile(store)]
    : [terminalRuntime(store.env), scriptOf(store)];
}

/** Gives the app's users a `spillway`, beside the shims, so that one PATH line serves both. */
export function writeOwnCommand(store: Store): void {
  const file = commandFile(store);
  const shared = { script: scriptOf(store), dataFolder: movedDataFolder(store) };
  if (!system.isPosix) {
    const recipe = {
      ...shared,
      command: "spillway",
      purpose: PURPOSE,
      node: terminalRuntime(store.env),
      args: [],
      whenGone: `${GONE} this command.`,
      fallback: null,
    };
    // It has to run whatever PowerShell allows, since it is what mends the shims.
    return writeScripts(dirname(file), recipe, { forPowerShell: false });
  }

  const text = shCommand({ ...shared, runtime: process.execPath });
  if (readText(file) === text) return;

  mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, text, { mode: 0o755 });
}

function commandFile({ folder }: Store): string {
  return shimFile(join(folder, "shims"), { command: "spillway" });
}

function scriptOf({ cliFolder }: Store): string {
  return join(cliFolder, "spillway.cjs");
}
