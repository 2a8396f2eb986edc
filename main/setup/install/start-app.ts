import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Installation } from "#main/store/store.ts";
import { statOf } from "#main/system/files.ts";
import { quote } from "#main/system/shell-words.ts";
import { system } from "#main/system/this-system.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { SECOND } from "#shared/time.ts";
import manifest from "../../../package.json" with { type: "json" };

/** An Electron that lacks a library, its display or its sandbox has ended by then. */
const FAILS_WITHIN = 2 * SECOND;

/** Starts the app apart from this terminal. One that already runs shows its window. */
export async function startApp({ env, cliFolder }: Installation, flags: string[]): Promise<void> {
  if (system.isFreedesktop && !env.DISPLAY && !env.WAYLAND_DISPLAY) {
    throw unavailable("There is no display. `spillway serve` does the app's work without one.");
  }

  const appFolder = join(cliFolder, "../..");
  // On Windows, the app's command runs on a Node that the app brings along.
  const onWindows = join(appFolder, "../../Spillway.exe");
  const installed = process.versions.electron ? process.execPath : statOf(onWindows) && onWindows;
  const program = installed ?? electronBeside(appFolder);
  // Chromium refuses to start as root with its sandbox on.
  const args = [appFolder, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), ...flags];
  const app = spawn(program, args, { env, detached: true, stdio: "ignore" });

  await Promise.race([once(app, "exit"), setTimeout(FAILS_WITHIN, null, { ref: false })]);
  app.unref();
  if (app.exitCode || app.signalCode) {
    const command = [program, ...args].map(quote).join(" ");
    throw unavailable(`The window closed at once. To see why, run: ${command}`);
  }
}

/** Electron is no dependency of ours: most who install the command want only the command. */
function electronBeside(appFolder: string): string {
  const require = createRequire(join(appFolder, "package.json"));
  try {
    // Under Node, this package gives its program's path, and downloads the program if need be.
    return require("electron") as string;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    const major = /\d+/.exec(manifest.devDependencies.electron)?.[0];
    throw unavailable(`The window needs Electron. Run: npm install --global electron@${major}`);
  }
}

function unavailable(message: string): OperationError {
  return new OperationError("unavailable", message);
}
