import {
  appendFileSync,
  closeSync,
  constants,
  copyFileSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
} from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import type { Database } from "#main/store/database.ts";
import { removeDraftsOf, statOf, writeAtomically } from "#main/system/files.ts";
import { countOf } from "#shared/admission/words.ts";
import { messageOf, OperationError } from "#shared/operations/errors.ts";
import { toIso } from "#shared/time.ts";
import { findBatch, listBatches } from "../batches.ts";
import { doneItems } from "../items.ts";
import type { Job } from "../job.ts";
import { takeInHandEdits } from "./hand-edits.ts";
import { type Line, lineOf, openingOf } from "./result-line.ts";

const WRITE_AT = 64_000;

/** A file that is there must be this job's. */
export function checkOutFile(db: Database, { job, out }: Job): void {
  const refuse = (problem: string): never => {
    throw new OperationError("invalid", `The output ${out} ${problem}.`);
  };
  const other = listBatches(db).find(({ spec }) => spec.out === out && spec.job !== job);
  if (other) refuse(`belongs to the job "${other.spec.job}"`);
  if (!statOf(dirname(out))?.isDirectory()) refuse("is in a folder that does not exist");

  const stats = statOf(out);
  if (stats && !stats.isFile()) refuse("is not a plain file");
  const earlier = findBatch(db, job);
  if (!stats?.size || earlier?.spec.out === out) return;

  const opening = Buffer.from(openingOf(job));
  const found = Buffer.alloc(Math.min(opening.length, stats.size));
  const descriptor = openSync(out, "r");
  readSync(descriptor, found);
  closeSync(descriptor);
  if (!found.equals(opening.subarray(0, found.length))) {
    refuse("holds something other than this job's results. Move it, or name another file");
  }
  if (!earlier) {
    refuse(
      "holds results that Spillway has no record of, and would overwrite. Move it, or name another file",
    );
  }
}

/** Before a job's items change, which would part its lines from them. Gives what the user should know. */
export async function settleEarlierFile(db: Database, earlier: Job, job: Job): Promise<string[]> {
  const { newEdits } = await takeInHandEdits(db, earlier);
  if (job.out === earlier.out || !statOf(job.out)?.size) return editNotices(newEdits, earlier);

  // The store has not kept up with this file, so its old answers would pass for edits.
  const copy = keepCopy(job.out);
  rmSync(job.out);
  return [...editNotices(newEdits, earlier), `What ${job.out} held is kept as ${copy}.`];
}

export function appendResult({ job, out }: Job, result: Line): void {
  writing(out, () => appendFileSync(out, lineOf(job, result)));
}

/**
 * One line per finished item, in the order of the input, and then the user's own. This mends
 * whatever a crash left. Gives what the user should know.
 */
export async function rewriteOutFile(db: Database, spec: Job): Promise<string[]> {
  const { job, out } = spec;
  checkOutFile(db, spec);
  const readAt = statOf(out)?.mtimeMs;
  const { newEdits, ownLines, leaving } = await takeInHandEdits(db, spec);
  const notices = editNotices(newEdits, spec);
  // The user has saved it meanwhile.
  if (statOf(out)?.mtimeMs !== readAt) return [...notices, ...(await rewriteOutFile(db, spec))];

  if (leaving > 0) {
    notices.push(
      `${basename(out)} loses ${countOf(leaving, "line")} that this run does not give. The file as it was is kept as ${keepCopy(out)}.`,
    );
  }
  writing(out, () => {
    removeDraftsOf(out);
    writeAtomically(out, (draft) =>
      writeLines(openSync(draft, "w", statOf(out)?.mode), linesFor(db, job, ownLines)),
    );
  });
  return notices;
}

export function earlierFolderOf(out: string): string {
  const { dir, name } = parse(out);
  return join(dir, `${name}.earlier`);
}

function keepCopy(out: string): string {
  const folder = earlierFolderOf(out);
  const copy = join(folder, toIso(Date.now()).replaceAll(":", "-") + parse(out).ext);
  writing(copy, () => {
    mkdirSync(folder, { recursive: true });
    copyFileSync(out, copy, constants.COPYFILE_EXCL);
  });
  return copy;
}

function editNotices(edits: number, { out }: Job): string[] {
  return edits > 0 ? [`Kept ${countOf(edits, "line")} that you wrote in ${basename(out)}.`] : [];
}

function* linesFor(db: Database, job: string, ownLines: string[]): Generator<string> {
  for (const item of doneItems(db, job))
    yield item.edited === null ? lineOf(job, item) : `${item.edited}\n`;
  for (const line of ownLines) yield `${line}\n`;
}

function writeLines(descriptor: number, lines: Iterable<string>): void {
  try {
    let text = "";
    for (const line of lines) {
      text += line;
      if (text.length < WRITE_AT) continue;
      appendFileSync(descriptor, text);
      text = "";
    }
    appendFileSync(descriptor, text);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function writing(out: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new OperationError(
      "unavailable",
      `${out} cannot be written (${messageOf(error)}). The results are safe in the store: run the job again.`,
    );
  }
}
