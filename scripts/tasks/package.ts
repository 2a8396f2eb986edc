import { readFileSync } from "node:fs";
import { build } from "../lib/build.ts";
import { ensureElectron } from "../lib/electron.ts";
import { run } from "../lib/run.ts";

const RUNTIME = "node_modules/electron/dist";

/** The unpacked app, around the Electron that is already here, so that nothing is downloaded. */
export async function packageApp(): Promise<void> {
  await ensureElectron();
  await build();
  const version = readFileSync(`${RUNTIME}/version`, "utf8").trim();
  await run([
    "electron-builder",
    "--dir",
    `--config.electronDist=${RUNTIME}`,
    `--config.electronVersion=${version}`,
  ]);
}

/** This system's installers. electron-builder downloads Electron and its own tools for them. */
export async function packageInstallers(args: string[]): Promise<void> {
  await build();
  await run(["electron-builder", "--publish", "never", ...args]);
}
