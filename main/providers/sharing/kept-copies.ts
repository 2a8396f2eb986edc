import { mkdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { attempt, isEqual } from "es-toolkit";
import { entriesOf, isTaken, replaceFile, statOf } from "#main/system/files.ts";
import type { Directories } from "../conversation-files.ts";
import { copyFile } from "../copy-conversation.ts";
import { jsonSettings } from "../settings-files.ts";
import { link } from "./links.ts";

/** By each entry's path in the directory: a folder, or the version of the file that we wrote. */
type Made = Record<string, string | undefined>;

const RECORD = ".spillway-copies.json";
const FOLDER = "folder";
/** The user's own links can lead in a circle. */
const MAX_DEPTH = 12;

/**
 * Links entries of one directory into another, and copies those whose link is refused: Windows
 * keeps links to files from most users. A copy follows its original until it is changed itself.
 */
export class KeptCopies {
  readonly #directories: Directories;
  readonly #before: Made;
  readonly #made: Made;

  constructor(directories: Directories) {
    this.#directories = directories;
    this.#before = jsonSettings<Made>(join(directories.to, RECORD)).settings ?? {};
    this.#made = { ...this.#before };
  }

  /** Leaves whatever else is at that path already. */
  linkOrCopy(entry: string, depth = 0): void {
    const { from, to } = this.#directories;
    const [original, path] = [join(from, entry), join(to, entry)];
    const stats = statOf(original);
    if (!stats || depth > MAX_DEPTH) return;

    link(original, path, stats.isDirectory() ? "folder" : "file");
    const isMissing = !isTaken(path);
    if (!isMissing && this.#made[entry] !== versionOf(path)) return;

    if (stats.isDirectory()) {
      mkdirSync(path, { recursive: true, mode: 0o700 });
      for (const child of entriesOf(original)) this.linkOrCopy(join(entry, child), depth + 1);
    } else if (versionOf(path) !== versionOf(original)) copyFile(original, path);
    this.#made[entry] = versionOf(path);
  }

  /** Removes the copies of what the user has deleted, and notes the others for the next time. */
  finish(): void {
    const { from, to } = this.#directories;
    for (const entry of Object.keys(this.#made).toSorted().toReversed()) {
      if (statOf(join(from, entry))) continue;

      const path = join(to, entry);
      if (this.#made[entry] === FOLDER) attempt(() => rmdirSync(path));
      else if (this.#made[entry] === versionOf(path)) rmSync(path);
      delete this.#made[entry];
    }
    if (!isEqual(this.#made, this.#before))
      replaceFile(join(to, RECORD), JSON.stringify(this.#made), { mode: 0o600 });
  }
}

/** A copy is given the time of its original, to the millisecond. */
function versionOf(path: string): string {
  const stats = statOf(path);
  if (!stats) return "";
  return stats.isDirectory() ? FOLDER : `${stats.size} ${Math.round(stats.mtimeMs)}`;
}
