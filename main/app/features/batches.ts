import { reportOn } from "#main/batch/batch-report.ts";
import { batchNamed, listBatches, stateOf } from "#main/batch/batches.ts";
import { claimIfDue, interrupt, makeDue } from "#main/batch/controls.ts";
import { dueBatchesTask } from "#main/batch/due-batches.ts";
import { itemText, pageOfItems } from "#main/batch/items.ts";
import { missingSecret } from "#main/batch/job.ts";
import { LocalRuns } from "#main/batch/local-runs.ts";
import { removeBatch } from "#main/batch/remove.ts";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import { reportEntries } from "#main/spend/entry-reports.ts";
import type { JobLease } from "#main/spend/job-leases.ts";
import { batchOperations, type BatchReport } from "#shared/operations/batches.ts";
import { type ErrorCode, OperationError, toFailure } from "#shared/operations/errors.ts";
import type { Output } from "#shared/operations/table.ts";
import type { Feature } from "../feature.ts";

const ATTEMPTS_SHOWN = 12;

export function batchFeature(store: ScanningStore): Feature<typeof batchOperations> {
  const { db } = store;
  const report = (job: string): BatchReport => reportOn(db, batchNamed(db, job));
  const runs = new LocalRuns(store);

  async function runHere(job: string, lease: JobLease | null): Promise<Output<"batch_run">> {
    let failure: ErrorCode | null = null;
    try {
      if (lease) await runs.run(lease);
    } catch (error) {
      if (stateOf(db, job) !== "stopped") throw error;
      failure = toFailure(error).code;
    }
    return { batch: report(job), hasRun: lease !== null, failure };
  }

  return {
    operations: batchOperations,
    tasks: [dueBatchesTask(store, runs)],
    handlers: {
      async batch_preview(spec) {
        const { preview } = await import("#main/batch/preview.ts");
        return preview(store, spec);
      },

      async batch_start(spec) {
        const { submit } = await import("#main/batch/submit.ts");
        return submit(store, spec, () => report(spec.job));
      },

      async batch_run(spec) {
        const { submit } = await import("#main/batch/submit.ts");
        return runHere(spec.job, await submit(store, spec, () => claimIfDue(db, spec.job)));
      },

      batch_run_again({ job, runWhatFits }) {
        const missing = missingSecret(batchNamed(db, job).spec, store.env);
        if (missing) throw new OperationError("invalid", `The job needs the variable ${missing}.`);
        const lease = db.transaction(() => {
          makeDue(db, job, runWhatFits);
          return claimIfDue(db, job);
        });
        return runHere(job, lease);
      },

      batch_run_if_due: ({ job }) => runHere(job, claimIfDue(db, job)),

      batch_interrupt({ job, giveUp }) {
        if (giveUp) runs.abort(job);
        if (stateOf(db, job) === "running") interrupt(db, job, "paused");
        return {};
      },

      batch_list: () => ({ batches: listBatches(db).map((batch) => reportOn(db, batch)) }),

      batch_status: (page) => ({
        batch: report(page.job),
        items: pageOfItems(db, page).map((item) => ({
          ...item,
          attempts: reportEntries(
            db,
            { job: page.job, key: item.key },
            ATTEMPTS_SHOWN,
          ).toReversed(),
        })),
      }),

      batch_item: ({ job, key }) => itemText(db, job, key),

      batch_spec: ({ job }) => batchNamed(db, job).spec,

      batch_pause({ job }) {
        interrupt(db, job, "paused");
        return report(job);
      },

      batch_cancel({ job }) {
        interrupt(db, job, "cancelled");
        return report(job);
      },

      batch_resume({ job, runWhatFits }) {
        makeDue(db, job, runWhatFits);
        return report(job);
      },

      batch_remove({ job }) {
        removeBatch(db, job);
        return {};
      },
    },
  };
}
