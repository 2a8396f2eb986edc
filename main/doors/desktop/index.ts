// The app's entry. It runs `open-window.cjs` from V8's compiled code, unless the app is open already.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { app } from "electron";
import { dataFolder } from "#main/store/data-folder.ts";
import { runBuilt } from "../cli/run-built.ts";
import { failToStart } from "./fail-to-start.ts";

/** Electron's own files go with the data, so that "one instance" means one per data folder. */
function profileFolder(): string {
  if (process.argv.includes("--demo")) {
    const throwaway = mkdtempSync(join(tmpdir(), "spillway-profile-"));
    app.on("quit", () => rmSync(throwaway, { recursive: true, force: true, maxRetries: 3 }));
    return throwaway;
  }
  const folder = join(dataFolder(process.env), "desktop");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

function start(): void {
  app.setName("Spillway");
  app.setPath("userData", profileFolder());
  if (!app.requestSingleInstanceLock()) return app.quit();

  const cacheFile = join(app.getPath("userData"), "code-cache/app.cache");
  runBuilt(import.meta.dirname, "./open-window.cjs", cacheFile);
}

try {
  start();
} catch (error) {
  failToStart(error);
}
