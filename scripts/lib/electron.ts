import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { installCondaElectron } from "./conda-electron.ts";
import { attempt, isRoot, say } from "./run.ts";
import { installSystemPackages } from "./system-packages.ts";

const PACKAGE_DIR = resolve("node_modules/electron");

// Newer releases of Debian and Ubuntu add "t64" to some names.
const LIBRARY_PACKAGES = [
  "libgtk-3-0t64 | libgtk-3-0",
  "libasound2t64 | libasound2",
  "libnss3",
  "libgbm1",
  "libxss1",
];

/** Returns the path of an Electron that can start on this machine. */
export async function ensureElectron(): Promise<string> {
  if (!existsSync(executable())) installRuntime();

  const missing = process.platform === "linux" ? missingLibraries() : [];
  if (missing.length > 0) {
    await installSystemPackages(`Electron's libraries (${missing.join(", ")})`, LIBRARY_PACKAGES);
  }
  return executable();
}

export function electronFlags(): string[] {
  const flags: string[] = [];
  // Chromium refuses to start as root with its sandbox on.
  if (isRoot) flags.push("--no-sandbox");
  // It would print errors, and then draw without the GPU all the same.
  if (lacksGraphicsLibrary(join(PACKAGE_DIR, "dist"))) flags.push("--disable-gpu");
  return flags;
}

/** The runtime from conda-forge has one of this pair. From Electron 44 on both are built in. */
function lacksGraphicsLibrary(runtime: string): boolean {
  return existsSync(join(runtime, "libEGL.so")) && !existsSync(join(runtime, "libGLESv2.so"));
}

function executable(): string {
  const pointer = join(PACKAGE_DIR, "path.txt");
  return existsSync(pointer) ? join(PACKAGE_DIR, "dist", readFileSync(pointer, "utf8")) : "";
}

function installRuntime(): void {
  say("Downloading Electron…");
  const download = attempt([process.execPath, join(PACKAGE_DIR, "install.js")]);
  if (download.ok) return say("Electron runtime: its own download.");

  say(`Electron's own download failed (${download.stderr.trim().split("\n")[0]}).`);
  const version = installCondaElectron(PACKAGE_DIR);
  say(`Electron runtime: version ${version} from conda-forge.`);
}

function missingLibraries(): string[] {
  const { stdout } = attempt(["ldd", executable()]);
  return [...new Set(stdout.match(/\S+(?= => not found)/g))];
}
