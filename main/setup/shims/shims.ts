import { spawnSync } from "node:child_process";
import { lstatSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Provider } from "#main/providers/provider.ts";
import { PROVIDERS } from "#main/providers/providers.ts";
import { programsOf, rememberProgram } from "#main/quota/accounts/accounts.ts";
import type { Setting } from "#main/store/settings.ts";
import type { Store } from "#main/store/store.ts";
import type { Env } from "#main/system/environment.ts";
import { canonical, replaceFile } from "#main/system/files.ts";
import { findPrograms, foldersOnPath, isShim, programsIn } from "#main/system/find-program.ts";
import { system } from "#main/system/this-system.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { ShimsStatus } from "#shared/operations/setup.ts";
import { SECOND } from "#shared/time.ts";
import { cmdShim, type ShimRecipe, shShim } from "./scripts.ts";
import { hasLine } from "./shell-file.ts";
import { fishHook, shHook } from "./shell-hooks.ts";
import {
  addHookLines,
  hookFolder,
  removeHookLines,
  removeOldPathLines,
  startUpOf,
} from "./start-up.ts";
import { pathLine, shellOf } from "./user-shell.ts";

/** Every folder that shims were written to, the latest first. */
const SHIM_FOLDERS: Setting<string[]> = { key: "shimFolders", initial: [] };
const CALLED_COPY: Setting<string | null> = { key: "shimsCall", initial: null };

export function shimsStatus(store: Store, directory = shimFolder(store)): ShimsStatus {
  const commands = PROVIDERS.filter((provider) => isShim(shimFile(directory, provider))).map(
    ({ command }) => command,
  );
  const comesFirst = (command: string): boolean =>
    programAheadOfShim(store.env, command, directory) === null;
  const startUp = startUpOf(store);
  return {
    directory,
    commands,
    onPath: commands.length > 0 && commands.every(comesFirst),
    pathLine: pathLine(directory, shellOf(store.env)),
    startUpLine: startUp?.line ?? null,
    shellFiles: startUp?.files ?? [],
    inShellFile: startUp?.files.every((file) => hasLine(file, startUp.line)) ?? false,
  };
}

/** What this PATH starts for a command: null for its shim, undefined for nothing at all. */
export function programAheadOfShim(
  env: Env,
  command: string,
  directory: string,
): string | null | undefined {
  const [first] = programsIn(foldersOnPath(env), command);
  return first && isShim(first) && canonical(dirname(first)) === canonical(directory)
    ? null
    : first;
}

export function installShims(store: Store, given: string | undefined): void {
  const directory = given ? resolve(given) : shimFolder(store);
  // A shim for a CLI that is not there would make `command -v` say that it is.
  const installed = PROVIDERS.flatMap((provider) => {
    const [program] = programsOf(store, provider, store.env);
    return program ? { provider, program, file: shimFile(directory, provider) } : [];
  });
  if (installed.length === 0) {
    const commands = PROVIDERS.map(({ command }) => command).join(", ");
    throw new OperationError(
      "unavailable",
      `No agent CLI was found (${commands}). Install one, or add its folder to PATH.`,
    );
  }
  const foreign = installed.find(
    ({ file }) => lstatSync(file, { throwIfNoEntry: false }) && !isShim(file),
  );
  if (foreign)
    throw new OperationError(
      "conflict",
      `${foreign.file} is not one of our shims, and was left alone. Choose another folder.`,
    );

  mkdirSync(directory, { recursive: true });
  const shared = {
    runtimes: runtimesFor(store),
    cliFolder: store.cliFolder,
    dataFolder: store.env.SPILLWAY_HOME ? store.folder : null,
  };
  for (const { provider, program, file } of installed) {
    rememberProgram(store, provider, program);
    replaceFile(
      file,
      (system.isPosix ? shShim : cmdShim)({ ...shared, command: provider.command, program }),
      { mode: 0o755 },
    );
  }
  if (system.isPosix) writeHooks(store, directory, shared);
  store.settings.update(SHIM_FOLDERS, (earlier) => [...new Set([directory, ...earlier])]);
  store.settings.set(CALLED_COPY, store.cliFolder);
}

export async function loadShimsInShell(store: Store): Promise<void> {
  if (shellOf(store.env) === null) return;
  removeOldPathLines(store, shimFolders(store));
  await addHookLines(store);
}

function writeHooks(
  store: Store,
  directory: string,
  shared: Omit<ShimRecipe, "command" | "program">,
): void {
  const spareFolder = join(hookFolder(store), "spare-shims");
  const awaited = PROVIDERS.filter((provider) => !isShim(shimFile(directory, provider))).map(
    ({ command }) => command,
  );
  mkdirSync(spareFolder, { recursive: true });
  for (const command of awaited)
    replaceFile(join(spareFolder, command), shShim({ ...shared, command, program: null }), {
      mode: 0o755,
    });

  const recipe = { shimFolder: directory, spareFolder, awaited };
  replaceFile(join(hookFolder(store), "hook.sh"), shHook(recipe));
  replaceFile(join(hookFolder(store), "hook.fish"), fishHook(recipe));
}

/** Whether there are shims that were written by another copy, or by this one before it moved. */
export function shimsCallAnotherCopy(store: Store): boolean {
  return (
    store.settings.get(CALLED_COPY) !== store.cliFolder && shimsStatus(store).commands.length > 0
  );
}

export function uninstallShims(store: Store, given: string | undefined): ShimsStatus {
  const directory = given ? resolve(given) : shimFolder(store);
  const folders = given ? [directory] : shimFolders(store);
  if (directory === shimFolder(store)) {
    rmSync(hookFolder(store), { recursive: true, force: true });
    removeHookLines(store);
  }
  const files = folders.flatMap((folder) =>
    PROVIDERS.map((provider) => shimFile(folder, provider)),
  );
  for (const file of files.filter(isShim)) rmSync(file);
  removeOldPathLines(store, folders);
  return shimsStatus(store, directory);
}

export function shimFile(directory: string, { command }: Pick<Provider, "command">): string {
  return join(directory, system.isPosix ? command : `${command}.cmd`);
}

export function shimFolders(store: Store): string[] {
  return [...new Set([shimFolder(store), ...store.settings.get(SHIM_FOLDERS)])];
}

export function shimFolder({ settings, folder }: Store): string {
  return settings.get(SHIM_FOLDERS)[0] ?? join(folder, "shims");
}

/** Electron takes several times as long as Node to start, so it is only the fallback. */
function runtimesFor({ env }: Store): string[] {
  if (!process.versions.electron) return [process.execPath];

  // Ask for the binary itself: a version manager's own shim is slow, and differs by project.
  // The app holds SQLite for its own processor alone, which a Node under Rosetta could not load.
  const fits = `parseInt(process.versions.node) >= 20 && process.arch === '${process.arch}'`;
  const probe = `${fits} ? process.execPath : ''`;
  const [node] = findPrograms("node", env, []);
  const binary =
    node &&
    spawnSync(node, ["-p", probe], { env, encoding: "utf8", timeout: 5 * SECOND }).stdout?.trim();
  return binary ? [binary, process.execPath] : [process.execPath];
}
