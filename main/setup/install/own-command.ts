import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Store } from "#main/store/store.ts";
import { readText, replaceFile } from "#main/system/files.ts";
import { system } from "#main/system/this-system.ts";
import { shimFile } from "../shims/shims.ts";
import { cmdCommand, shCommand } from "./command-script.ts";

/**
 * How another program, such as an agent or cron, calls this Spillway. It needs no PATH and no
 * variable. The app's is one path in the data folder, which holds when the app moves.
 */
export function ownCommand(store: Store): [program: string, ...args: string[]] {
  return process.versions.electron ? [commandFile(store)] : [process.execPath, scriptOf(store)];
}

/** Gives the app's users a `spillway`, beside the shims, so that one PATH line serves both. */
export function writeOwnCommand(store: Store): void {
  const file = commandFile(store);
  const text = (system.isPosix ? shCommand : cmdCommand)({
    runtime: process.execPath,
    script: scriptOf(store),
    dataFolder: store.env.SPILLWAY_HOME ? store.folder : null,
  });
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
