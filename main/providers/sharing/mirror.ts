import { join } from "node:path";
import { isEqual } from "es-toolkit";
import { stringify as stringifyToml } from "smol-toml";
import type { Env } from "#main/system/environment.ts";
import { replaceFile, statOf } from "#main/system/files.ts";
import { MINUTE } from "#shared/time.ts";
import type { Directories } from "../conversation-files.ts";
import { commentedJsonSettings, jsonSettings, tomlSettings } from "../settings-files.ts";
import { whileLocked } from "./lock.ts";
import { mergeSettings } from "./merge-settings.ts";
import { isTable, type Mirror, type Table } from "./set-up.ts";

/** Kept beside the mirrored file, and as private, since it holds the same secrets. */
interface LastMirrored {
  sourceVersion: string;
  targetVersion: string;
  settings: Table;
}

const PRIVATE = { mode: 0o600 };

export function canBeMirrored(name: string): boolean {
  return /\.(json|toml)$/.test(name);
}

export function fileOf({ name, locate }: Mirror, directory: string, env: Env): string {
  return locate?.(directory, env) ?? join(directory, name);
}

/** Empty when there is no such file. Null when it is damaged, or half written. */
export function readTable(file: string, { hasComments }: Partial<Mirror> = {}): Table | null {
  const readJson = hasComments ? commentedJsonSettings : jsonSettings;
  const { settings } = file.endsWith(".toml") ? tomlSettings(file) : readJson(file);
  return isTable(settings) ? settings : null;
}

/** Whether `to` is known to hold all that the user has in `from`. It reads neither file. */
export function isCurrent(mirror: Mirror, { from, to }: Directories, env: Env): boolean {
  const { sourceVersion, targetVersion } = lastMirrored(mirror, to);
  return (
    sourceVersion === versionOf(fileOf(mirror, from, env)) &&
    targetVersion === versionOf(fileOf(mirror, to, env))
  );
}

/** Writes the user's part of a file of `from` into that of `to`, unless either is damaged. */
export function updateMirror(mirror: Mirror, directories: Directories, env: Env): void {
  const { from, to } = directories;
  const [source, target] = [fileOf(mirror, from, env), fileOf(mirror, to, env)];
  if (!statOf(source) || isCurrent(mirror, directories, env)) return;

  const known = lastMirrored(mirror, to);
  const sourceVersion = versionOf(source);
  const now =
    known.sourceVersion === sourceVersion ? known.settings : usersPart(mirror, source, from);
  if (!now) return;

  whileLocked(target, () => {
    const versionRead = versionOf(target);
    const own = readWhole(target, mirror);
    if (!own) return;

    const before = lastMirrored(mirror, to).settings ?? {};
    const merged = mergeSettings({ before, now, own }, mirror.questions);
    if (!isEqual(merged, own)) {
      const text = target.endsWith(".toml")
        ? stringifyToml(merged)
        : JSON.stringify(merged, null, 2);
      // Not every CLI takes the lock.
      if (versionOf(target) !== versionRead) return;
      replaceFile(target, text, PRIVATE);
    }
    const done: LastMirrored = { sourceVersion, targetVersion: versionOf(target), settings: now };
    replaceFile(recordOf(mirror, to), JSON.stringify(done), PRIVATE);
  });
}

function usersPart(mirror: Mirror, file: string, from: string): Table | null {
  const settings = readWhole(file, mirror);
  return settings && mirror.pick(settings, from);
}

/** A file with no bytes may be one that its CLI has just opened to rewrite. */
function readWhole(file: string, mirror: Mirror): Table | null {
  const stats = statOf(file);
  const isBeingWritten = stats?.size === 0 && Date.now() - stats.mtimeMs < MINUTE;
  return isBeingWritten ? null : readTable(file, mirror);
}

function lastMirrored(mirror: Mirror, directory: string): Partial<LastMirrored> {
  return jsonSettings<LastMirrored>(recordOf(mirror, directory)).settings ?? {};
}

function recordOf({ name }: Mirror, directory: string): string {
  return join(directory, `.spillway-${name.replace(/^\./, "")}.mirrored`);
}

function versionOf(file: string): string {
  const stats = statOf(file);
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}
