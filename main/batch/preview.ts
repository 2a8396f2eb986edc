import { basename } from "node:path";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import { countOf } from "#shared/admission/words.ts";
import type { BatchPlan, BatchSpec } from "#shared/operations/batches.ts";
import type { Output } from "#shared/operations/table.ts";
import { SECOND } from "#shared/time.ts";
import { admit, deferredPlan } from "./admit.ts";
import { findBatch } from "./batches.ts";
import { earlierFolderOf } from "./files/out-file.ts";
import type { Job } from "./job.ts";
import { StagedItems } from "./staged-items.ts";
import { openTarget } from "./targets/open-target.ts";
import { isDeferral } from "./targets/target.ts";
import { toJob } from "./to-job.ts";

/** How long a preview waits for a newer reading of the gauges. */
const PREVIEW_WITHIN = 5 * SECOND;

export async function preview(
  store: ScanningStore,
  spec: BatchSpec,
): Promise<Output<"batch_preview">> {
  const { db } = store;
  const job = await toJob(store, spec);
  const earlier = findBatch(db, job.job);

  return StagedItems.with(db, job, async (staged) => {
    const alreadyDone = staged.countDone();
    const items = Math.min(staged.total - alreadyDone, job.limit ?? Infinity);
    const report = (plan: BatchPlan): Output<"batch_preview"> => ({
      total: staged.total,
      alreadyDone,
      plan,
      notices: [...staged.notices, ...leavingNotices(staged.countLeaving(), job, earlier?.spec)],
    });

    const opened = await openTarget(
      store,
      job,
      job.target,
      alreadyDone > 0 ? earlier?.models.target : undefined,
    );
    if (isDeferral(opened)) return report(deferredPlan(opened, job, "target", items));
    try {
      const deferral = await opened.gauges?.clearance(AbortSignal.timeout(PREVIEW_WITHIN));
      if (deferral) return report(deferredPlan(deferral, job, "target", items));
      const request = {
        job,
        opened,
        items,
        sample: staged.longestPrompt,
        waitingSince: earlier?.waitingSince ?? null,
      };
      return report(
        admit(db, { ...request, role: "target", hasNewWork: staged.hasNewWork() }).plan,
      );
    } finally {
      await opened.close?.();
    }
  });
}

function leavingNotices(count: number, { out }: Job, earlier: Job | undefined): string[] {
  if (count === 0 || earlier?.out !== out) return [];
  return [
    `${basename(out)} will lose ${countOf(count, "result")}, as the items, the prompt or the target have changed. A copy of the file will be kept in ${earlierFolderOf(out)}.`,
  ];
}
