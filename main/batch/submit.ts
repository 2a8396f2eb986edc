import { pick } from "es-toolkit";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import type { BatchSpec } from "#shared/operations/batches.ts";
import { findBatch, NEW_BATCH, refuseIfRunning, saveBatch } from "./batches.ts";
import { settleEarlierFile } from "./files/out-file.ts";
import { countItems } from "./items.ts";
import type { Job } from "./job.ts";
import { forgetAdmittedItems } from "./meters/budget-meter.ts";
import { StagedItems } from "./staged-items.ts";
import { toJob } from "./to-job.ts";

/** Stores a batch as due now. `andThen` runs in the same transaction, so it can claim it before a host does. */
export async function submit<T>(
  store: ScanningStore,
  spec: BatchSpec,
  andThen: () => T,
): Promise<T> {
  const { db } = store;
  const job = await toJob(store, spec);

  return StagedItems.with(db, job, async (items) => {
    const hasNewWork = items.hasNewWork();
    const before = findBatch(db, job.job)?.spec;
    const isChanged = before && (hasNewWork || before.out !== job.out);
    const notices = isChanged ? await settleEarlierFile(db, before, job) : [];

    return db.transaction(() => {
      refuseIfRunning(db, job.job);
      if (hasNewWork) forgetAdmittedItems(db, job.job);
      items.commit();

      const earlier = findBatch(db, job.job);
      const isUnderWay = earlier && countItems(db, job.job).done > 0;
      saveBatch(db, {
        ...NEW_BATCH,
        spec: job,
        state: "deferred",
        resumeAt: Date.now(),
        waitingSince: earlier?.waitingSince ?? null,
        models: isUnderWay
          ? pick(
              earlier.models,
              sameReroute(earlier.spec, job) ? ["target", "reroute"] : ["target"],
            )
          : {},
        notices: [...items.notices, ...notices],
        ranOn: isUnderWay ? earlier.ranOn : [],
        tokens: 0,
      });
      return andThen();
    });
  });
}

function sameReroute(a: Job, b: Job): boolean {
  return JSON.stringify(a.reroute) === JSON.stringify(b.reroute);
}
