import type { BatchPlan, BatchReport } from "../operations/batches.ts";
import { formatAmount, formatCount, LEAF_NAMES } from "./words.ts";

export function planName({ isPilot, leaf }: BatchPlan): string {
  return isPilot ? "Pilot" : `${leaf} · ${LEAF_NAMES[leaf]}`;
}

export function describeBasis({ basis, isPilot }: BatchPlan): string | null {
  if (!basis) return null;
  const { against, unit, perItem, replay, isMeasured, ceiling } = basis;
  const limit = `Ceiling: ${formatAmount(ceiling, unit)} of ${against}.`;
  if (isPilot) return limit;

  const measured = unit === "percent" ? "a cautious estimate" : "measured";
  const source = isMeasured ? measured : "as given";
  return `${limit} An item takes ${formatAmount(perItem, unit)} (${source}), plus ${Math.round(replay * 100)}% for retries.`;
}

/** Accounts for every item. */
export function describeCounts({ state, items }: BatchReport): string {
  const { total, done, rerouted, failed, pending, skipped } = items;
  const waiting = { deferred: "deferred", running: "to go", queued: "to go" }[state as string];
  return [
    `${formatCount(done)} of ${formatCount(total)} done${rerouted ? ` (${formatCount(rerouted)} rerouted)` : ""}`,
    failed && `${formatCount(failed)} failed`,
    pending && `${formatCount(pending)} ${waiting ?? "not run"}`,
    skipped && `${formatCount(skipped)} left out by the limit`,
  ]
    .filter(Boolean)
    .join(", ");
}
