import { constants, copyFileSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { statOf } from "#main/system/files.ts";
import { CannotFollow } from "./launch-syntax.ts";

/**
 * Plans the copy of an append-only conversation file to another account. The original stays, and
 * a copy that is already there is replaced only by a longer form of itself.
 */
export function planCopy(source: string, target: string): () => void {
  if (statOf(target)) {
    const [ours, theirs] = [readFileSync(source), readFileSync(target)];
    if (startsWith(theirs, ours)) return () => {};
    if (!startsWith(ours, theirs)) {
      throw new CannotFollow("the other account holds this conversation with different turns");
    }
  }
  return () => {
    const partial = `${target}.${process.pid}.partial`;
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    copyFileSync(source, partial, constants.COPYFILE_FICLONE);
    renameSync(partial, target);
  };
}

export function newestFirst(files: readonly string[]): string[] {
  const changedAt = new Map(files.map((file) => [file, statOf(file)?.mtimeMs ?? 0]));
  return files.toSorted((a, b) => (changedAt.get(b) ?? 0) - (changedAt.get(a) ?? 0));
}

function startsWith(whole: Buffer, start: Buffer): boolean {
  return whole.subarray(0, start.length).equals(start);
}
