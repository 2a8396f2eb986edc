import { sumBy } from "es-toolkit";
import type { Database } from "#main/store/database.ts";
import type { Usage } from "#shared/admission/answer.ts";
import type { BudgetUnit } from "#shared/admission/budget.ts";
import type { AttemptStatus, Spend } from "#shared/operations/ledger.ts";
import { DAY, HOUR, MINUTE } from "#shared/time.ts";

export interface Entry extends Usage {
  at: number;
  budget: string | null;
  job: string;
  key: string | null;
  status: AttemptStatus;
  estimated: boolean;
  provider: string | null;
  account: string | null;
  model: string | null;
  note: string | null;
}

export type NewEntry = Pick<Entry, "at" | "budget" | "job" | "key" | "status" | keyof Usage> &
  Partial<Entry>;
export type Settlement = Pick<Entry, "status" | "estimated" | "note" | keyof Usage>;
export type StoredEntry = Entry & { id: number };

export interface EntryFilter {
  budget?: string | undefined;
  job?: string | undefined;
  key?: string | undefined;
}

const COLUMNS = `id, at, nullif(budget, '') AS budget, job, key, tokens_in AS tokensIn,
  tokens_out AS tokensOut, status, estimated, provider, account, model, note`;
const PAGE = 2000;

/** The note on an attempt from when it is billed until it is settled. */
export const UNANSWERED = "No answer was recorded.";

export function record(db: Database, entry: NewEntry): number {
  const added = db.get<{ id: number }>(
    `INSERT INTO ledger
       (at, budget, job, key, tokens_in, tokens_out, status, estimated, provider, account, model, note)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
    entry.at,
    entry.budget ?? "",
    entry.job,
    entry.key,
    entry.tokensIn,
    entry.tokensOut,
    entry.status,
    Number(entry.estimated ?? false),
    entry.provider ?? null,
    entry.account ?? null,
    entry.model ?? null,
    entry.note ?? null,
  );
  if (!added) throw new Error("The ledger did not take the entry.");
  return added.id;
}

/** Replaces the estimate that an attempt was billed at when it started. */
export function settle(
  db: Database,
  id: number,
  { tokensIn, tokensOut, status, estimated, note }: Settlement,
): void {
  db.run(
    "UPDATE ledger SET tokens_in = ?, tokens_out = ?, status = ?, estimated = ?, note = ? WHERE id = ?",
    tokensIn,
    tokensOut,
    status,
    Number(estimated),
    note,
    id,
  );
}

/**
 * What is dated from here on was recorded by a clock that ran ahead. Were it counted, it would
 * fill every window until its date came. A whole day, as the sums of days end there.
 */
export function horizon(): number {
  return Math.ceil(Date.now() / DAY + 1) * DAY;
}

/** How much of a unit one entry is, and one row of the running sums. */
const AMOUNTS: Record<BudgetUnit, { entry: string; sum: string }> = {
  tokens: { entry: "tokens_in + tokens_out", sum: "ok + retry + failed" },
  requests: { entry: "1", sum: "attempts" },
};

/** One unit of one budget, from an instant on. */
export interface SpendRange {
  budget: string;
  unit: BudgetUnit;
  start: number;
}

/** Entries up to the next whole minute, then the sums of minutes, of hours and of days. */
export function spentSince(
  db: Database,
  { budget, unit, start }: SpendRange,
  end = horizon(),
): number {
  const next = (span: number): number => Math.ceil(start / span) * span;
  const sums = (span: number, until: number): number =>
    total(
      db,
      `SELECT total(${AMOUNTS[unit].sum}) AS amount FROM spend WHERE budget = ? AND span = ? AND start >= ? AND start < ?`,
      budget,
      span,
      next(span),
      until,
    );
  const edge = total(
    db,
    `SELECT total(${AMOUNTS[unit].entry}) AS amount FROM ledger WHERE budget = ? AND at >= ? AND at < ?`,
    budget,
    start,
    next(MINUTE),
  );
  return edge + sums(MINUTE, next(HOUR)) + sums(HOUR, next(DAY)) + sums(DAY, end);
}

export function spentByJob(db: Database, job: string, { budget, unit, start }: SpendRange): number {
  return total(
    db,
    `SELECT total(${AMOUNTS[unit].entry}) AS amount FROM ledger INDEXED BY ledger_by_job WHERE job = ? AND at >= ? AND at < ? AND budget = ?`,
    job,
    start,
    horizon(),
    budget,
  );
}

/** When the entry was made by which `amount` had been spent, or else the last one. */
export function whenSpent(
  db: Database,
  { budget, unit, start }: SpendRange,
  amount: number,
): number | null {
  const row = db.get<{ at: number | null }>(
    `SELECT coalesce(
       (SELECT at FROM (
          SELECT at, sum(${AMOUNTS[unit].entry}) OVER (ORDER BY at) AS so_far
          FROM ledger WHERE budget = ?1 AND at >= ?2 AND at < ?4
        ) WHERE so_far >= ?3 LIMIT 1),
       (SELECT max(at) FROM ledger WHERE budget = ?1 AND at >= ?2 AND at < ?4)) AS at`,
    budget,
    start,
    amount,
    horizon(),
  );
  return row?.at ?? null;
}

/** A note may quote an answer. */
export function forgetNotes(db: Database, job: string): void {
  db.run("UPDATE ledger SET note = NULL WHERE job = ? AND note IS NOT NULL", job);
}

/** Each hour that has spend, oldest first. */
export function hourlySpend(
  db: Database,
  budget: string | undefined,
  start: number,
): (Omit<Spend, "inFlight"> & { start: number })[] {
  return db.all(
    `SELECT start, sum(ok) AS ok, sum(retry) AS retry, sum(failed) AS failed, sum(attempts) AS attempts
     FROM spend WHERE (?1 IS NULL OR budget = ?1) AND span = ?2 AND start >= ?3 AND start < ?4
     GROUP BY start`,
    budget ?? null,
    HOUR,
    start,
    horizon(),
  );
}

export function latestEntries(db: Database, filter: EntryFilter, limit: number): StoredEntry[] {
  const [where, values] = toWhere(filter);
  // Each filter has an index that ends in `at`.
  const order = values.length > 0 ? "at DESC, id DESC" : "id DESC";
  return select(db, `WHERE ${where} ORDER BY ${order} LIMIT ?`, ...values, limit);
}

/** One page, in the order of recording. */
export function entriesAfter(db: Database, filter: EntryFilter, id: number): StoredEntry[] {
  const [where, values] = toWhere(filter);
  return select(
    db,
    `NOT INDEXED WHERE ${where} AND id > ? ORDER BY id LIMIT ?`,
    ...values,
    id,
    PAGE,
  );
}

export function tokensOf(entries: readonly Usage[]): number {
  return sumBy(entries, ({ tokensIn, tokensOut }) => tokensIn + tokensOut);
}

function toWhere({ budget, job, key }: EntryFilter): [string, string[]] {
  const given = Object.entries({ budget, job, key }).filter(
    (pair): pair is [string, string] => pair[1] !== undefined,
  );
  return [
    given.map(([column]) => `ledger.${column} = ?`).join(" AND ") || "TRUE",
    given.map(([, value]) => value),
  ];
}

function select(db: Database, clauses: string, ...values: (string | number)[]): StoredEntry[] {
  return db
    .all<Omit<StoredEntry, "estimated"> & { estimated: number }>(
      `SELECT ${COLUMNS} FROM ledger ${clauses}`,
      ...values,
    )
    .map((row) => ({ ...row, estimated: row.estimated === 1 }));
}

function total(db: Database, sql: string, ...values: (string | number)[]): number {
  return db.get<{ amount: number }>(sql, ...values)?.amount ?? 0;
}
