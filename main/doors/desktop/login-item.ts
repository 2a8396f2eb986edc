import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { app } from "electron";
import { readText } from "#main/system/files.ts";
import { system } from "#main/system/this-system.ts";
import { autostartEntry, programOf, withCommand } from "./autostart-entry.ts";

const HIDDEN = "--hidden";

const args = (): string[] => (app.isPackaged ? [HIDDEN] : [app.getAppPath(), HIDDEN]);

/** Electron has no login item on Linux, where desktops read this file. */
const autostartFile = (): string => join(app.getPath("appData"), "autostart/spillway.desktop");

export function startsAtLogin(): boolean {
  if (system.isFreedesktop) return existsSync(autostartFile());
  return app.getLoginItemSettings({ args: args() }).openAtLogin || loginAwaitsApproval();
}

/** macOS has taken the item, and does not start it until the user allows that. */
export function loginAwaitsApproval(): boolean {
  return system.hasDock && app.getLoginItemSettings().status === "requires-approval";
}

export function setStartAtLogin(openAtLogin: boolean): void {
  if (!system.isFreedesktop) return app.setLoginItemSettings({ openAtLogin, args: args() });
  if (!openAtLogin) return rmSync(autostartFile(), { force: true });

  mkdirSync(dirname(autostartFile()), { recursive: true });
  writeFileSync(autostartFile(), autostartEntry([process.execPath, ...args()]));
}

/** Points the entry at this app, if the one that it starts has been moved or removed. */
export function mendLoginItem(): void {
  if (!system.isFreedesktop) return;
  const entry = readText(autostartFile()) ?? "";
  const program = programOf(entry);
  if (program === undefined || existsSync(program)) return;
  writeFileSync(autostartFile(), withCommand(entry, [process.execPath, ...args()]));
}

export function wasStartedAtLogin(): boolean {
  if (process.argv.includes(HIDDEN)) return true;
  return system.hasDock && app.getLoginItemSettings().wasOpenedAtLogin;
}
