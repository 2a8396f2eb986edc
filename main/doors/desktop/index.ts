// The app's entry. It runs `open-window.cjs` from V8's compiled code, unless the app is open already.
import { mkdirSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { app } from "electron";
import { dataFolder } from "#main/store/data-folder.ts";
import { CodeCache } from "../cli/code-cache.ts";
import { runBuilt } from "../cli/run-built.ts";
import { failToStart } from "./fail-to-start.ts";

const MAIN = "./open-window.cjs";
/** By then, all that a start needs has run, and so has been compiled. */
const SAVE_CODE_AFTER = 3000;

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

  const folder = import.meta.dirname;
  const cache = new CodeCache(
    join(app.getPath("userData"), "code-cache/app.cache"),
    // Every other file has the hash of its content in its name.
    `${folder} ${statSync(join(folder, MAIN)).ctimeMs}`,
  );
  runBuilt(folder, MAIN, cache, require);
  setTimeout(() => cache.save(), SAVE_CODE_AFTER);
}

try {
  start();
} catch (error) {
  failToStart(error);
}
