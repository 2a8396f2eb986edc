import { closeSync, openSync, readSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, normalize, sep } from "node:path";
import { type Env, homeOf, pathVariable } from "./environment.ts";
import { canonical, entriesOf, statOf } from "./files.ts";
import { system } from "./this-system.ts";

/** Stands near the top of each of our shims. */
export const SHIM_MARK = "spillway-shim";

export function foldersOnPath(env: Env): string[] {
  // A relative entry would run whatever the current project has put there.
  return (env[pathVariable(env)] ?? "")
    .split(delimiter)
    .map((folder) => (system.isPosix ? folder : folder.replaceAll('"', "")))
    .filter((folder) => isAbsolute(folder));
}

/** Every program of this name in these folders, in order, each once. Our shims count too. */
export function programsIn(folders: readonly string[], command: string): string[] {
  const names = system.programEndings.map((ending) => command + ending);
  // Every command looks for every CLI in some twenty folders, and `join` costs more than a look.
  const found = folders
    .flatMap((folder) => names.map((name) => folder + sep + name))
    .filter(isExecutable)
    .map((file) => normalize(file));
  const targets = found.map(canonical);
  return found.filter((file, index) => targets.indexOf(canonical(file)) === index);
}

/**
 * The makers' programs of this name, best first. It looks anew each time, since updates and
 * version managers move them. Past PATH it tries where installers put things, because a
 * desktop icon and cron both start us with a bare one.
 */
export function findPrograms(command: string, env: Env, remembered: readonly string[]): string[] {
  const realOnes = (folders: readonly string[]): string[] =>
    programsIn(folders, command).filter((file) => !isShim(file));

  const onPath = realOnes(foldersOnPath(env));
  return onPath.length > 0 ? onPath : realOnes([...remembered, ...installFolders(env)]);
}

/** A CLI found off PATH may be a Node script, whose `node` is beside it or is our own. */
export function withProgramOnPath(env: Env, program: string): Env {
  const folders = foldersOnPath(env);
  if (folders.includes(dirname(program))) return env;

  const name = pathVariable(env);
  const path = [env[name], dirname(program), dirname(process.execPath)];
  return { ...env, [name]: path.filter(Boolean).join(delimiter) };
}

export function isShim(file: string): boolean {
  const head = Buffer.alloc(128);
  try {
    const descriptor = openSync(file, "r");
    readSync(descriptor, head);
    closeSync(descriptor);
  } catch {
    return false;
  }
  return head.includes(SHIM_MARK);
}

function isExecutable(file: string): boolean {
  const stats = statOf(file);
  return stats?.isFile() === true && (!system.isPosix || (stats.mode & 0o111) !== 0);
}

/** With numbers of one width. `localeCompare` would take 10 ms to load. */
function sortable(version: string): string {
  return version.replaceAll(/\d+/g, (digits) => digits.padStart(9, "0"));
}

function installFolders(env: Env): string[] {
  const home = homeOf(env);
  const versionsIn = (folder: string, bin: string): string[] =>
    entriesOf(home + sep + folder)
      .toSorted((a, b) => (sortable(a) < sortable(b) ? 1 : -1))
      .map((version) => join(home, folder, version, bin));

  const underHome = [
    ".local/bin",
    "bin",
    ".npm-global/bin",
    ".bun/bin",
    ".volta/bin",
    ".local/share/pnpm",
    "Library/pnpm",
    "AppData/Roaming/npm",
    "AppData/Local/pnpm",
    "AppData/Local/Microsoft/WinGet/Links",
    "scoop/shims",
    ".local/share/mise/shims",
    ".asdf/shims",
  ];
  return [
    ...underHome.map((folder) => home + sep + folder),
    ...versionsIn(".nvm/versions/node", "bin"),
    ...versionsIn(".local/share/fnm/node-versions", "installation/bin"),
    ...versionsIn("Library/Application Support/fnm/node-versions", "installation/bin"),
    // On Windows, any user of the machine could make these.
    ...(system.isPosix
      ? ["/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin", "/usr/local/bin"]
      : []),
  ];
}
