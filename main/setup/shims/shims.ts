import { mkdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Provider } from "#main/providers/provider.ts";
import { PROVIDERS } from "#main/providers/providers.ts";
import { programsOf, rememberProgram } from "#main/quota/accounts/accounts.ts";
import type { Setting } from "#main/store/settings.ts";
import type { Store } from "#main/store/store.ts";
import type { Env } from "#main/system/environment.ts";
import { canonical, isTaken, replaceFile } from "#main/system/files.ts";
import { foldersOnPath, isShim, programsIn, SHIM_MARK } from "#main/system/find-program.ts";
import { runtimesFor, terminalRuntime } from "#main/system/runtimes.ts";
import { system } from "#main/system/this-system.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { ShimsStatus } from "#shared/operations/setup.ts";
import { type ShimRecipe, shShim } from "./scripts.ts";
import { secondNames, writeSecondNameShims } from "./second-names.ts";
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
import { powerShellRunsScripts } from "./windows/power-shell.ts";
import { removeNames, scriptFiles, writeScripts } from "./windows/script-files.ts";
import { powerShellText } from "./windows/scripts.ts";
import { putFirstOnUserPath, takeOffUserPath } from "./windows/user-path.ts";

/** Every folder that shims were written to, the latest first. */
const SHIM_FOLDERS: Setting<string[]> = { key: "shimFolders", initial: [] };
const CALLED_COPY: Setting<string | null> = { key: "shimsCall", initial: null };

interface Shimmed {
  command: string;
  program: string;
}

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
    pathLine: system.isPosix
      ? pathLine(directory, shellOf(store.env))
      : `$env:Path = ${powerShellText(`${directory};`)} + $env:Path`,
    editsUserPath: !system.isPosix,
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

export async function installShims(store: Store, given: string | undefined): Promise<void> {
  const directory = given ? resolve(given) : shimFolder(store);
  // A shim for a CLI that is not there would make `command -v` say that it is.
  const installed = PROVIDERS.flatMap((provider) => {
    const [program] = programsOf(store, provider, store.env);
    return program ? { provider, program } : [];
  });
  if (installed.length === 0) {
    const commands = PROVIDERS.map(({ command }) => command).join(", ");
    throw new OperationError(
      "unavailable",
      `No agent CLI was found (${commands}). Install one, or add its folder to PATH.`,
    );
  }
  const foreign = installed
    .flatMap(({ provider }) => shimFiles(directory, provider))
    .find((file) => isTaken(file) && !isShim(file));
  if (foreign)
    throw new OperationError(
      "conflict",
      `${foreign} is not one of our shims, and was left alone. Choose another folder.`,
    );

  mkdirSync(directory, { recursive: true });
  for (const { provider, program } of installed) rememberProgram(store, provider, program);
  const shims = installed.map(({ provider, program }) => ({ command: provider.command, program }));
  if (system.isPosix) writeShShims(store, directory, shims);
  else await writeWindowsShims(store, directory, shims);
  store.settings.update(SHIM_FOLDERS, (earlier) => [...new Set([directory, ...earlier])]);
  store.settings.set(CALLED_COPY, store.cliFolder);
}

export async function loadShimsInShell(store: Store): Promise<void> {
  if (!system.isPosix) return putFirstOnUserPath(store, shimFolder(store));
  if (shellOf(store.env) === null) return;
  removeOldPathLines(store, shimFolders(store));
  await addHookLines(store);
}

function writeShShims(store: Store, directory: string, shims: Shimmed[]): void {
  const shared = {
    runtimes: runtimesFor(store.env),
    cliFolder: store.cliFolder,
    dataFolder: movedDataFolder(store),
  };
  for (const shim of shims)
    replaceFile(shimFile(directory, shim), shShim({ ...shared, ...shim }), { mode: 0o755 });
  writeHooks(store, directory, shared);
}

async function writeWindowsShims(store: Store, directory: string, shims: Shimmed[]): Promise<void> {
  const node = terminalRuntime(store.env);
  const forPowerShell = await powerShellRunsScripts(directory, store.env);
  for (const { command, program } of shims) {
    const recipe = {
      command,
      purpose: `${SHIM_MARK}: passes ${command} through your quota rules.`,
      node,
      script: join(store.cliFolder, "spillway.cjs"),
      args: ["run", "--shim", shimFile(directory, { command }), "--", command],
      dataFolder: movedDataFolder(store),
      whenGone: `Spillway warning: it is gone, so ${command} starts without quota rules.`,
      fallback: program,
    };
    writeScripts(directory, recipe, { forPowerShell });
  }
}

/** Cron and scheduled tasks would not know that the user has moved it. */
export function movedDataFolder({ env, folder }: Store): string | null {
  return env.SPILLWAY_HOME ? folder : null;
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

  writeSecondNameShims(store, directory, spareFolder);

  const recipe = { shimFolder: directory, spareFolder, awaited, secondNames: secondNames() };
  replaceFile(join(hookFolder(store), "hook.sh"), shHook(recipe));
  replaceFile(join(hookFolder(store), "hook.fish"), fishHook(recipe));
}

/** Whether there are shims that were written by another copy, or by this one before it moved. */
export function shimsCallAnotherCopy(store: Store): boolean {
  return (
    store.settings.get(CALLED_COPY) !== store.cliFolder && shimsStatus(store).commands.length > 0
  );
}

/** On Windows, version 0.1 wrote only the one for cmd. */
export function lacksScripts({ directory, commands }: ShimsStatus): boolean {
  return (
    !system.isPosix && commands.some((command) => !isShim(scriptFiles(directory, command).bash))
  );
}

export function uninstallShims(store: Store, given: string | undefined): ShimsStatus {
  const directory = given ? resolve(given) : shimFolder(store);
  const folders = given ? [directory] : shimFolders(store);
  if (directory === shimFolder(store)) {
    rmSync(hookFolder(store), { recursive: true, force: true });
    removeHookLines(store);
  }
  for (const folder of folders) {
    const files = PROVIDERS.flatMap((provider) => shimFiles(folder, provider));
    const others = secondNames().map((name) => join(folder, name));
    for (const file of [...files, ...others].filter(isShim)) rmSync(file);
    if (system.isPosix) continue;
    for (const { command } of PROVIDERS) removeNames(folder, command);
    takeOffUserPath(store, folder);
  }
  removeOldPathLines(store, folders);
  return shimsStatus(store, directory);
}

export function shimFile(directory: string, { command }: Pick<Provider, "command">): string {
  return system.isPosix ? join(directory, command) : scriptFiles(directory, command).cmd;
}

function shimFiles(directory: string, provider: Provider): string[] {
  return system.isPosix
    ? [shimFile(directory, provider)]
    : Object.values(scriptFiles(directory, provider.command));
}

export function shimFolders(store: Store): string[] {
  return [...new Set([shimFolder(store), ...store.settings.get(SHIM_FOLDERS)])];
}

export function shimFolder({ settings, folder }: Store): string {
  return settings.get(SHIM_FOLDERS)[0] ?? join(folder, "shims");
}
