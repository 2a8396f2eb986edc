import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import type { Database } from "#main/store/database.ts";
import { withSmallHeap } from "#main/system/small-heap.ts";
import { badRow, linesOf, parseObject, textOf } from "#main/system/text-file.ts";
import { problemsOf } from "#shared/operations/errors.ts";
import { AttemptStatus, AttemptTokens } from "#shared/operations/ledger.ts";
import type { Output } from "#shared/operations/table.ts";
import { DAY, SECOND } from "#shared/time.ts";
import { budgetNamed } from "./budgets.ts";

/** Short enough that a launch never waits long for the store. */
const PER_TRANSACTION = 5000;
const MAX_ENTRIES = 2_000_000;
const NOT_AN_OBJECT = "the line is not one whole JSON object, as each entry must be";

const Id = z
  .union(
    [z.string(), z.int("is too long for a number; put it in quotes")],
    "must be text or a whole number",
  )
  .transform(String);

/** Scripts and spreadsheets often write a number as text. */
const numberOr = (value: unknown): unknown =>
  typeof value === "string" && /^\s*\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
const Count = z.preprocess(
  // "1.000" is a thousand in half of the world.
  (value) => (typeof value === "string" && /\.\d{3}/.test(value) ? value : numberOr(value)),
  AttemptTokens,
);
const ISO_WITH_ZONE = /^\d{4}-\d\d-\d\d[T ].*(Z|[+-]\d\d:?\d\d)$/;

const Line = z.object({
  ts: z.preprocess(
    (ts) =>
      typeof ts === "string" && ISO_WITH_ZONE.test(ts) ? Date.parse(ts) / SECOND : numberOr(ts),
    z
      .number("must be epoch seconds, or an ISO time with its zone")
      .nonnegative()
      .refine(
        (ts) => ts * SECOND < Date.now() + DAY,
        "is in the future; it must be in seconds, not milliseconds",
      ),
  ),
  job_id: Id,
  tokens_in: Count,
  tokens_out: Count,
  status: z.string().trim().toLowerCase().pipe(AttemptStatus),
  idem_key: Id.nullish(),
});

const FIELDS = "at, job, key, tokens_in, tokens_out, status";

/**
 * Adds nothing if a line is wrong. Equal lines are as many attempts, however often they are
 * imported. The lines wait in temporary tables, which SQLite keeps on disk.
 */
export async function importLedger(
  db: Database,
  file: string,
  budgetName: string,
): Promise<Output<"ledger_import">> {
  const budget = budgetNamed(db, budgetName).name;
  const name = `import_${randomUUID().slice(0, 8)}`;
  const [lines, distinct] = [`${name}_lines`, `${name}_distinct`];
  db.run(`CREATE TEMP TABLE ${lines} (${FIELDS})`);
  try {
    const { count, tornRow } = await withSmallHeap(() => stage(db, file, lines));
    db.run(
      `CREATE TEMP TABLE ${distinct} AS SELECT ${FIELDS}, count(*) AS copies FROM ${lines}
       GROUP BY ${FIELDS} ORDER BY at, min(rowid)`,
    );
    let added = 0;
    for (let after = 0; after < count; after += PER_TRANSACTION) {
      added += db.transaction(() => addMissing(db, budget, distinct, after));
      await nextTurn();
    }
    return { added, alreadyThere: count - added, tornRow };
  } finally {
    for (const table of [lines, distinct]) db.run(`DROP TABLE IF EXISTS ${table}`);
  }
}

async function stage(
  db: Database,
  file: string,
  table: string,
): Promise<{ count: number; tornRow: number | null }> {
  const waiting: unknown[][] = [];
  const flush = (): number =>
    db.run(
      `INSERT INTO ${table} (${FIELDS}) SELECT value ->> 0, value ->> 1, value ->> 2,
         value ->> 3, value ->> 4, value ->> 5 FROM json_each(?)`,
      JSON.stringify(waiting.splice(0)),
    );
  let count = 0;
  let tornRow: number | null = null;

  for await (const { row, text } of linesOf(file, textOf(file, { mayBeTorn: true }))) {
    if (tornRow !== null) throw badRow(file, tornRow, NOT_AN_OBJECT);
    // An array with an entry on each line holds the same.
    if (/^\s*[[\]]\s*$/.test(text)) continue;
    const fields = parseObject(text);
    if (!fields && /^\s*\{/.test(text) && !/\}[\s,;\]]*$/.test(text)) {
      tornRow = row;
      continue;
    }
    if (!fields) throw badRow(file, row, NOT_AN_OBJECT);
    if (++count > MAX_ENTRIES) throw badRow(file, row, "one import takes up to 2,000,000 entries");
    if (waiting.push(valuesOf(fields, file, row)) === PER_TRANSACTION) flush();
  }
  flush();
  return { count, tornRow };
}

/** In the order of `FIELDS`. */
function valuesOf(fields: object, file: string, row: number): unknown[] {
  const { data, error } = Line.safeParse(fields, { reportInput: true });
  if (error) {
    const problems = problemsOf(error).map(({ field, message }) => `${field}: ${message}`);
    throw badRow(file, row, problems.join("; "));
  }
  const { ts, job_id: job, idem_key: key = null, status } = data;
  return [Math.round(ts * SECOND), job, key, data.tokens_in, data.tokens_out, status];
}

/** Of each line in this stretch of the table, as many copies as the ledger lacks. */
function addMissing(db: Database, budget: string, table: string, after: number): number {
  return db.run(
    `WITH RECURSIVE missing (line, copies) AS (
       SELECT rowid, copies - (
         SELECT count(*) FROM ledger INDEXED BY ledger_by_item
         WHERE job = +l.job AND key IS +l.key AND at = +l.at AND budget = ?1
           AND tokens_in = l.tokens_in AND tokens_out = l.tokens_out AND status = l.status)
       FROM ${table} AS l WHERE rowid > ?2 AND rowid <= ?2 + ${PER_TRANSACTION}
       UNION ALL SELECT line, copies - 1 FROM missing WHERE copies > 1)
     INSERT INTO ledger (budget, estimated, ${FIELDS})
     SELECT ?1, 0, ${FIELDS} FROM missing JOIN ${table} AS l ON l.rowid = line
     WHERE missing.copies > 0 ORDER BY line`,
    budget,
    after,
  );
}
