import { setTimeout } from "node:timers/promises";
import { app, Menu } from "electron";
import { failToStart } from "./fail-to-start.ts";
import { lockDownSession } from "./lock-down.ts";
import { wasStartedAtLogin } from "./login-item.ts";
import { MainWindow } from "./main-window.ts";
import { openPreferences } from "./preferences.ts";

/** Puts the window on screen, unless the app was started at login, and then loads the core. */
async function openWindow(): Promise<void> {
  Menu.setApplicationMenu(null);
  const preferences = openPreferences();
  await app.whenReady();
  lockDownSession();

  const window = new MainWindow(preferences);
  app.on("second-instance", () => window.show());
  app.on("activate", () => window.show());
  if (!wasStartedAtLogin()) window.show();

  // Chromium finishes launching the page's process on this thread. The core loads while that starts.
  await setTimeout();
  const { runDesktop } = await import("./desktop.ts");
  await runDesktop({ window, preferences, demoOnly: process.argv.includes("--demo") });
}

openWindow().catch(failToStart);
