import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { app, dialog, Menu } from "electron";
import { dataFolder } from "#main/store/data-folder.ts";
import { messageOf } from "#shared/operations/errors.ts";
import { lockDownSession } from "./lock-down.ts";
import { wasStartedAtLogin } from "./login-item.ts";
import { MainWindow } from "./main-window.ts";
import { openPreferences } from "./preferences.ts";

const demoOnly = process.argv.includes("--demo");

/** Electron's own files go with the data, so that "one instance" means one per data folder. */
function profileFolder(): string {
  if (demoOnly) {
    const throwaway = mkdtempSync(join(tmpdir(), "spillway-profile-"));
    app.on("quit", () => rmSync(throwaway, { recursive: true, force: true, maxRetries: 3 }));
    return throwaway;
  }
  const folder = join(dataFolder(process.env), "desktop");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

async function start(): Promise<void> {
  app.setName("Spillway");
  app.setPath("userData", profileFolder());
  if (!app.requestSingleInstanceLock()) return app.quit();

  Menu.setApplicationMenu(null);
  const preferences = openPreferences();
  await app.whenReady();
  lockDownSession();

  const window = new MainWindow(preferences);
  app.on("second-instance", () => window.show());
  app.on("activate", () => window.show());
  if (!wasStartedAtLogin()) window.show();

  // The core loads while the window's process starts.
  const { runDesktop } = await import("./desktop.ts");
  await runDesktop({ window, preferences, demoOnly });
}

start().catch((error: unknown) => {
  dialog.showErrorBox("Spillway could not start", messageOf(error));
  app.exit(1);
});
