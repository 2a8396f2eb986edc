import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { OperationError } from "#shared/operations/errors.ts";
import { SECOND } from "#shared/time.ts";
import type { Env } from "./environment.ts";
import { statOf } from "./files.ts";
import { findPrograms } from "./find-program.ts";
import { system } from "./this-system.ts";

/** Where electron-builder.yml puts it, from the folder of the app's program. */
const NODE_OF_WINDOWS_APP = "resources/node/node.exe";

/** What can run our scripts, the quickest first. Electron is slow to start, so it comes last. */
export function runtimesFor(env: Env): string[] {
  if (!process.versions.electron || !system.isPosix) return [terminalRuntime(env)];
  const node = usersNode(env);
  return node ? [node, process.execPath] : [process.execPath];
}

/**
 * What runs our scripts in a terminal. On Windows, Electron is a program with no console: it cannot
 * read the keyboard, and PowerShell does not wait for it. So there the app brings a Node along.
 */
export function terminalRuntime(env: Env): string {
  if (!process.versions.electron || system.isPosix) return process.execPath;

  const own = join(dirname(process.execPath), NODE_OF_WINDOWS_APP);
  const node = statOf(own) ? own : usersNode(env);
  if (!node) throw new OperationError("unavailable", "This needs Node 20 or later on PATH.");
  return node;
}

function usersNode(env: Env): string | undefined {
  // Ask for the binary itself: a version manager's own shim is slow, and differs by project.
  // The app holds SQLite for its own processor alone, which a Node under Rosetta could not load.
  const fits = `parseInt(process.versions.node) >= 20 && process.arch === '${process.arch}'`;
  const probe = `${fits} ? process.execPath : ''`;
  const [node] = findPrograms("node", env, []);
  const options = { env, encoding: "utf8", timeout: 5 * SECOND, windowsHide: true } as const;
  return node && spawnSync(node, ["-p", probe], options).stdout?.trim();
}
