import {
  closeSync,
  constants,
  cpSync,
  mkdirSync,
  openSync,
  readSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { attempt } from "es-toolkit";
import { foldersUpFrom, statOf, writeAtomically } from "#main/system/files.ts";
import type { Span } from "./rows.ts";

/** Rows of another file, byte for byte but for one text that gives way to another as long. */
export interface CopiedRows extends Span {
  file: string;
  replace: [old: string, fresh: string];
}

export interface LogParts {
  head: object;
  copied: CopiedRows | null;
  rows: object[];
}

/** What one hand-over adds to an account's directory, so that all of it can be taken back. */
export class NewFiles {
  readonly #paths: string[] = [];
  readonly #folders: string[] = [];

  writeLog(file: string, { head, copied, rows }: LogParts): void {
    this.#claim(file);
    writeAtomically(file, (draft) => {
      const descriptor = openSync(draft, "wx", 0o600);
      const writeRow = (row: object): void =>
        writeFileSync(descriptor, `${JSON.stringify(row, wellFormed)}\n`);
      try {
        writeRow(head);
        if (copied && copied.end > copied.start) copyRows(copied, descriptor);
        rows.forEach(writeRow);
      } finally {
        closeSync(descriptor);
      }
    });
  }

  /** A file or a folder, if it exists and the target does not. */
  copy(source: string, target: string): void {
    if (!statOf(source) || statOf(target)) return;
    this.#claim(target);
    cpSync(source, target, {
      recursive: true,
      // With none, Node 22 on Windows copies a folder to a garbled path if that is not ASCII.
      filter: () => true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }

  discard(): void {
    for (const path of this.#paths) rmSync(path, { recursive: true, force: true });
    // One that another conversation has come to use is not empty, and stays.
    for (const folder of this.#folders) attempt(() => rmdirSync(folder));
  }

  #claim(path: string): void {
    this.#folders.unshift(...foldersUpFrom(dirname(path)).filter((folder) => !statOf(folder)));
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    this.#paths.push(path);
  }
}

/** Half of a surrogate pair makes Codex pass over the row, and a service refuse the request. */
function wellFormed(_: string, value: unknown): unknown {
  return typeof value === "string" ? value.replaceAll(/\p{Surrogate}/gu, "\uFFFD") : value;
}

function copyRows({ file, start, end, replace: [old, fresh] }: CopiedRows, to: number): void {
  const from = openSync(file, "r");
  try {
    const chunk = Buffer.allocUnsafe(1024 * 1024);
    for (let position = start; position < end;) {
      const length = readSync(from, chunk, 0, Math.min(chunk.length, end - position), position);
      const bytes = chunk.subarray(0, length);
      // The text may lie across two chunks, so the end of a full one is read again.
      let done = length < chunk.length ? length : length - old.length;
      for (let at = bytes.indexOf(old); at !== -1; at = bytes.indexOf(old, at + 1))
        done = Math.max(done, at + bytes.write(fresh, at));
      if (done === 0) throw new Error(`${file} shrank while it was copied`);
      writeFileSync(to, bytes.subarray(0, done));
      position += done;
    }
    writeFileSync(to, "\n");
  } finally {
    closeSync(from);
  }
}
