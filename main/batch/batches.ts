import { omit } from "es-toolkit";
import { holderOf } from "#main/spend/job-leases.ts";
import type { Database } from "#main/store/database.ts";
import { BATCH_DEFAULTS } from "#shared/admission/batch-defaults.ts";
import type { BatchPlan, BatchReport, BatchState } from "#shared/operations/batches.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Place } from "#shared/rules/decision.ts";
import { isAhead } from "#shared/time.ts";
import { type Defaults, type OptionalKeyOf, withDefaults } from "#shared/with-defaults.ts";
import type { Job, Role } from "./job.ts";

export type KeptModel = Pick<Place, "provider" | "model">;

export interface Batch {
  spec: Job;
  state: Exclude<BatchState, "queued" | "interrupted">;
  note: string | null;
  /** A host has said that it lacks a key, since the batch became due. */
  lacksVariable: boolean;
  /** The app or `serve` ran it last, and not a command that the user could have killed on purpose. */
  isHosted: boolean;
  /** It is a budget that has no room for it. */
  waitsForBudget: boolean;
  notices: string[];
  ranOn: BatchReport["ranOn"];
  resumeAt: number | null;
  /** When it was first deferred. */
  waitingSince: number | null;
  /** What has answered so far, which a rule must not change midway. */
  models: Partial<Record<Role, KeptModel>>;
  plan: BatchPlan | null;
  tokens: number;
  totalTokens: number;
  estimatedTokens: number;
  plannedTokens: number | null;
  updatedAt: number;
}

/** The store keeps these up by itself. */
type Derived = "updatedAt" | "totalTokens" | "estimatedTokens";
type Row = Pick<Batch, "state" | "resumeAt" | "tokens" | Derived> & { detail: string };

/** What a new batch starts with, and what one from an earlier version has for a field that it lacks. */
export const NEW_BATCH: Defaults<Batch, "spec" | Exclude<keyof Row, "detail">> = {
  note: null,
  lacksVariable: false,
  isHosted: false,
  waitsForBudget: false,
  notices: [],
  ranOn: [],
  waitingSince: null,
  models: {},
  plan: null,
  plannedTokens: null,
};

const JOB_DEFAULTS: Defaults<
  Job,
  OptionalKeyOf<Job> | "job" | "file" | "prompt" | "out" | "target" | "cwd" | "targetName"
> = { ...BATCH_DEFAULTS, variables: {}, secrets: [] };

export function listBatches(db: Database): Batch[] {
  return select(db, "ORDER BY rowid DESC");
}

/** The unfinished batches that name this account or budget. */
export function batchesUsing(db: Database, kind: "account" | "budget", id: string): Batch[] {
  return listBatches(db).filter(
    ({ spec: { target, reroute }, state }) =>
      state !== "done" &&
      [target, reroute].some((each) => each?.[kind]?.toLowerCase() === id.toLowerCase()),
  );
}

export function dueBatches(db: Database): Batch[] {
  const clause = `WHERE state = 'running' OR (state = 'deferred' AND (resume_at <= ?1 OR updated_at > ?1))`;
  return select(db, clause, Date.now()).filter(isDue);
}

/** Unless a process holds its lease. One that a host was running goes on after that host's death. */
export function isDue({ state, resumeAt, isHosted }: Batch): boolean {
  return state === "running" ? isHosted : state === "deferred" && (resumeAt ?? 0) <= Date.now();
}

export function findBatch(db: Database, job: string): Batch | undefined {
  return select(db, "WHERE job = ?", job)[0];
}

export function batchNamed(db: Database, job: string): Batch {
  const batch = findBatch(db, job);
  if (!batch) throw new OperationError("not-found", `No batch is named "${job}".`);
  return batch;
}

export function stateOf(db: Database, job: string): Batch["state"] | undefined {
  return db.get<Pick<Batch, "state">>("SELECT state FROM batches WHERE job = ?", job)?.state;
}

export function saveBatch(
  db: Database,
  { state, resumeAt, tokens, ...detail }: Omit<Batch, Derived>,
): void {
  db.run(
    `INSERT INTO batches (job, state, resume_at, tokens, updated_at, detail)
     VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
     SET state = ?2, resume_at = ?3, tokens = ?4, updated_at = ?5, detail = ?6`,
    detail.spec.job,
    state,
    resumeAt && Math.ceil(resumeAt),
    tokens,
    Date.now(),
    JSON.stringify(detail),
  );
}

export function updateBatch(
  db: Database,
  job: string,
  change: (batch: Batch) => Partial<Batch>,
): void {
  db.transaction(() => {
    const batch = batchNamed(db, job);
    saveBatch(
      db,
      omit({ ...batch, ...change(batch) }, ["updatedAt", "totalTokens", "estimatedTokens"]),
    );
  });
}

export function billBatch(db: Database, job: string, tokens: number, estimated: number): void {
  db.run(
    `UPDATE batches SET tokens = tokens + ?1, total_tokens = total_tokens + ?1,
       estimated_tokens = estimated_tokens + ?2 WHERE job = ?3`,
    tokens,
    estimated,
    job,
  );
}

export function refuseIfRunning(db: Database, job: string): void {
  const holder = holderOf(db, job);
  if (holder) {
    throw new OperationError(
      "conflict",
      `The job "${job}" is already running, in process ${holder.pid}.`,
    );
  }
}

function select(db: Database, clause: string, ...values: (string | number)[]): Batch[] {
  return db
    .all<Row>(
      `SELECT state, resume_at AS resumeAt, tokens, total_tokens AS totalTokens,
         estimated_tokens AS estimatedTokens, updated_at AS updatedAt, detail FROM batches ${clause}`,
      ...values,
    )
    .map(({ detail, ...row }) => {
      const stored = withDefaults(JSON.parse(detail) as Batch, NEW_BATCH);
      return onThisClock({ ...stored, spec: withDefaults(stored.spec, JOB_DEFAULTS), ...row });
    });
}

/** A wait that was reckoned while the clock was ahead is over. The batch is planned again. */
function onThisClock(batch: Batch): Batch {
  const now = Date.now();
  if (!isAhead(batch.updatedAt, now)) return batch;
  const { resumeAt, waitingSince } = batch;
  return {
    ...batch,
    resumeAt: resumeAt && now,
    waitingSince: waitingSince && Math.min(waitingSince, now),
  };
}
