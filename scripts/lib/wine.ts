import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { loopbackOnly } from "./offline.ts";
import { installPackagesIn } from "./real-clis.ts";
import { type Command, Failure, hasProgram, run, say } from "./run.ts";
import { installSystemPackages } from "./system-packages.ts";

const PACKAGE = "e2e/windows-node";
/** Without the preloader, a process now and then finds an address that it needs taken, and fails. */
const WINE_PACKAGES = ["wine", "wine64", "wine64-preloader"];

/** Null when Wine is ready, else why it cannot be had here. */
export async function ensureWine(): Promise<string | null> {
  if (process.platform !== "linux" || process.arch !== "x64") return "Wine needs Linux on x64.";
  try {
    if (!hasProgram("wineserver")) await installSystemPackages("Wine", WINE_PACKAGES);
  } catch (error) {
    if (error instanceof Failure) return error.message;
    throw error;
  }
  await installPackagesIn(PACKAGE);
  return null;
}

/** Runs Node for Windows on a Windows of its own, which is removed afterwards. */
export async function runUnderWine(args: string[]): Promise<void> {
  const offline = await loopbackOnly();
  const home = mkdtempSync(join(tmpdir(), "spillway-wine-"));
  const variables = {
    PATH: "/usr/local/bin:/usr/bin:/bin",
    HOME: home,
    LANG: "C.UTF-8",
    // As on a runner, the tests may change this Windows.
    CI: "true",
    WINEPREFIX: join(home, "prefix"),
    WINEDEBUG: "-all",
    // Wine would offer to download .NET and a browser, add to the desktop's menu, and wait in its debugger.
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d",
    SPILLWAY_TEST_NODE: `Z:${nodeFor("command").replaceAll("/", "\\")}`,
  };
  const emptied = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const script: Command = ["sh", "scripts/lib/in-wine.sh", nodeFor("tests"), ...args];

  say("Starting Wine…");
  try {
    await run(offline(["env", "-i", ...emptied, ...script]));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** The command runs on the oldest Node that it supports. Node 24 does not start under Wine 8. */
function nodeFor(purpose: "command" | "tests"): string {
  return resolve(PACKAGE, `node_modules/node-for-${purpose}/bin/node.exe`);
}
