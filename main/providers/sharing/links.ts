import { lstatSync, symlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "es-toolkit";
import { isTaken } from "#main/system/files.ts";

type Kind = "file" | "folder";

/** Leaves whatever is at `path` already. Windows keeps links to files from most users. */
export function link(original: string, path: string, kind: Kind): void {
  if (!isTaken(path))
    attempt(() => symlinkSync(original, path, kind === "folder" ? "junction" : "file"));
}

export function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

export function canLink(directory: string, kind: Kind): boolean {
  const trial = join(directory, `.spillway-trial-${process.pid}`);
  link(directory, trial, kind);
  return attempt(() => unlinkSync(trial))[0] === null;
}
