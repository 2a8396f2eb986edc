import { Notices } from "#main/activity/notices.ts";
import type { Store } from "#main/store/store.ts";
import type { RunStatus } from "#shared/agents/vocabulary.ts";
import { DAY } from "#shared/time.ts";
import { RunLog } from "./run-log.ts";
import type { Run } from "./run.ts";

const NEWS: Partial<Record<RunStatus, string>> = {
  blocked: "was blocked",
  waiting: "waits for the reset",
  failed: "failed",
};

/** Notifies of a run that was held back or failed, unless that only repeats its last run's news. */
export function announce(store: Store, run: Run): void {
  const news = NEWS[run.status];
  const last = new RunLog(store.db).latest(run.subject, run.id);
  if (!news || (last && isRepeat(run, last))) return;

  new Notices(store).post({
    tone: run.status === "waiting" ? "amber" : "red",
    title: `"${run.title}" ${news}`,
    // An agent's own words stay on this machine, and a notice may go to the phone.
    body:
      run.status === "failed"
        ? `Run ${run.id} has the reason, on the Agents page.`
        : (run.message ?? ""),
  });
}

function isRepeat(run: Run, last: Run): boolean {
  if (last.status !== run.status || (run.cause === "hand") !== (last.cause === "hand"))
    return false;
  // A block is news once per window. A failure, or a block with no known end, once a day.
  if (last.retryAt !== null) return run.startedAt < last.retryAt;
  return Math.floor(run.startedAt / DAY) === Math.floor(last.startedAt / DAY);
}
