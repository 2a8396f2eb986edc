import { Notices } from "#main/activity/notices.ts";
import { holderOf } from "#main/spend/job-leases.ts";
import type { Store } from "#main/store/store.ts";
import { type BackgroundTask, reportFailure } from "#main/system/background-task.ts";
import { describeCounts } from "#shared/admission/batch-words.ts";
import { reportOn } from "./batch-report.ts";
import { dueBatches, findBatch, updateBatch } from "./batches.ts";
import { claimIfDue } from "./controls.ts";
import { missingSecret } from "./job.ts";
import type { LocalRuns } from "./local-runs.ts";

/** Runs the batches that are queued, whose wait is over, or whose host has died. */
export function dueBatchesTask(store: Store, runs: LocalRuns): BackgroundTask {
  const { db, env } = store;
  let isStopping = false;

  function tellHowItEnded(job: string): void {
    const batch = findBatch(db, job);
    if (!batch || !["done", "failed", "stopped"].includes(batch.state)) return;
    const isDone = batch.state === "done";
    new Notices(store).post({
      tone: isDone ? "calm" : "red",
      title: `The batch "${job}" ${isDone ? "is done" : "needs a look"}`,
      body: `${describeCounts(reportOn(db, batch))}.`,
    });
  }

  return {
    tick() {
      for (const { spec, lacksVariable } of isStopping ? [] : dueBatches(db)) {
        const { job } = spec;
        if (runs.jobs().includes(job) || holderOf(db, job)) continue;

        const missing = missingSecret(spec, env);
        if (missing) {
          const note = `It needs the variable ${missing}. Set that for the app or \`spillway serve\`, or run \`spillway batch resume\` where it is set.`;
          // Every write wakes every host, so this is said once.
          if (!lacksVariable) updateBatch(db, job, () => ({ note, lacksVariable: true }));
          continue;
        }
        const lease = claimIfDue(db, job, { isHosted: true });
        if (!lease) continue;
        runs
          .run(lease)
          .catch(reportFailure)
          .then(() => tellHowItEnded(job))
          .catch(reportFailure);
      }
    },

    busyWith: () => runs.jobs().map((job) => `the batch "${job}"`),

    stop() {
      isStopping = true;
      return runs.stop();
    },
  };
}
