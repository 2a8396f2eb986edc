import { isEqual } from "es-toolkit";
import type { Database } from "#main/store/database.ts";
import { statOf } from "#main/system/files.ts";
import { linesOf, parseObject, textOf } from "#main/system/text-file.ts";
import { withoutFence } from "#shared/admission/answer.ts";
import { setEdited, type StoredItem, storedUnder } from "../items.ts";
import type { Job } from "../job.ts";
import { fieldsOf, openingOf } from "./result-line.ts";

/** Above the largest reply, with every character escaped. */
const MAX_LINE = 100_000_000;

export interface Review {
  /** Lines that the user has changed or added since the last look. */
  newEdits: number;
  /** The user's lines that are about no item. */
  ownLines: string[];
  /** Lines that the file would lose if it were written anew. */
  leaving: number;
}

/** Reads the results file, and stores each line that the user wrote for an item as that item's result. */
export async function takeInHandEdits(db: Database, { job, out }: Job): Promise<Review> {
  const review: Review = { newEdits: 0, ownLines: [], leaving: 0 };
  if (!statOf(out)) return review;
  const editedKeys = new Set<string>();

  for await (const { text } of linesOf(out, textOf(out, { mayBeTorn: true }), MAX_LINE)) {
    const fields = parseObject(text);
    const key = fields && keyOf(job, fields);
    if (!fields || key === null) {
      if (isTorn(job, text)) review.leaving += 1;
      else review.ownLines.push(text);
      continue;
    }

    // One key has a row for each text that it has had, and at most one of them is not shelved.
    const rows = storedUnder(db, job, key);
    const current = rows.find(({ state }) => state !== "shelved");
    const isEdit = ({ edited }: StoredItem): boolean => edited === text;
    const matches = (row: StoredItem): boolean => isEdit(row) || isAsWritten(job, row, fields);
    const known = current && matches(current) ? current : rows.find(matches);

    if (known && known.state !== "done") review.leaving += 1;
    else if (known && isEdit(known)) editedKeys.add(key);
    else if (known) {
      // The user has undone the edit.
      if (known.edited !== null && !editedKeys.has(key)) setEdited(db, job, known, null);
    } else if (current && !editedKeys.has(key)) {
      setEdited(db, job, current, text);
      editedKeys.add(key);
      review.newEdits += 1;
    } else review.ownLines.push(text);
  }
  return review;
}

function keyOf(job: string, fields: Record<string, unknown>): string | null {
  const { key } = fields;
  const isResult = "output" in fields && (fields.job ?? job) === job;
  return isResult && (typeof key === "string" || typeof key === "number") ? String(key) : null;
}

function isAsWritten(job: string, item: StoredItem, fields: Record<string, unknown>): boolean {
  const { output, row } = fields;
  if (item.output === null || typeof output !== "string") return false;
  // Its row may have moved since, and a new schema takes the code fence off a stored answer.
  const isSameAnswer = output === item.output || withoutFence(output) === item.output;
  return isSameAnswer && isEqual(fields, fieldsOf(job, { ...item, output, row: Number(row) }));
}

/** The start of one of our lines, as a crash leaves it. */
function isTorn(job: string, text: string): boolean {
  const opening = openingOf(job);
  return opening.startsWith(text) || (text.startsWith(opening) && !text.trimEnd().endsWith("}"));
}
