import { holderOf } from "#main/spend/job-leases.ts";
import type { Database } from "#main/store/database.ts";
import type { BatchReport, BatchState } from "#shared/operations/batches.ts";
import { toIso } from "#shared/time.ts";
import type { Batch } from "./batches.ts";
import { countItems } from "./items.ts";

export function reportOn(db: Database, batch: Batch): BatchReport {
  const { job, file, out, targetName } = batch.spec;
  return {
    job,
    state: shownState(db, batch),
    note: batch.note,
    resumeAt: toIso(batch.resumeAt),
    updatedAt: toIso(batch.updatedAt),
    target: targetName,
    ranOn: batch.ranOn,
    notices: batch.notices,
    file,
    out,
    items: countItems(db, job),
    plan: batch.plan,
    tokens: batch.tokens,
    totalTokens: batch.totalTokens,
    estimatedTokens: batch.estimatedTokens,
    plannedTokens: batch.plannedTokens,
  };
}

function shownState(db: Database, { spec, state, note }: Batch): BatchState {
  if (state === "running" && !holderOf(db, spec.job)) return "interrupted";
  return state === "deferred" && note === null ? "queued" : state;
}
