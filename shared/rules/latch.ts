import type { AccountId, AccountState } from "../quota/account.ts";
import { type Gauge, isSameGauge, isSameReset } from "../quota/gauge.ts";
import { MINUTE } from "../time.ts";
import type { Evidence } from "./condition.ts";
import type { Threshold } from "./rule.ts";

/** The mark that something has fired for one gauge in its current window. */
export interface Latch extends Pick<Evidence, "window" | "pool" | "resetsAt" | "refusal"> {
  accountId: AccountId;
  peakPercent: number;
  /** The last reading that was looked at, so that none counts twice. */
  readAt: number;
  /** Readings in a row that spoke for a new window. One alone may be a glitch. */
  signs: number;
}

type Line = Pick<Threshold, "comparator" | "percent">;

const SIGNS_NEEDED = 2;
const CLEAR_BY = 5;
const CLEARLY_LATER = 30 * MINUTE;
/** An untouched window can read 1, and its reset slides along with the clock. */
const IDLE_PERCENT = 1;

/**
 * Once per window and gauge. Opens the latches whose window is over, then closes one for each met
 * gauge that has none. Those gauges are `fired`.
 */
export function stepLatches(
  latches: readonly Latch[],
  {
    line,
    met,
    accounts,
  }: { line: Line; met: readonly Evidence[]; accounts: readonly AccountState[] },
): { latches: Latch[]; fired: Evidence[] } {
  const closed = latches.flatMap((latch) => {
    const reading = accounts.find(({ id }) => id === latch.accountId)?.reading;
    if (latch.refusal && reading?.refusal === null) return [];
    const gauge = reading?.gauges.find((candidate) => isSameGauge(candidate, latch));
    const isNews = reading && gauge && reading.readAt !== latch.readAt;
    return (isNews ? advance(latch, gauge, reading.readAt, line) : latch) ?? [];
  });

  const fired = met.filter(
    (gauge) =>
      !closed.some((latch) => latch.accountId === gauge.accountId && isSameGauge(latch, gauge)),
  );
  const added = fired.map(({ usedPercent, ...gauge }) => ({
    ...gauge,
    peakPercent: usedPercent,
    signs: 0,
  }));
  return { latches: [...closed, ...added], fired };
}

/** The latch after one more reading, or null when a new window has begun. */
function advance(latch: Latch, gauge: Gauge, readAt: number, line: Line): Latch | null {
  const hasEnded =
    latch.resetsAt !== null &&
    readAt >= latch.resetsAt &&
    !isSameReset(latch.resetsAt, gauge.resetsAt);
  if (hasEnded) return null;

  if (speaksForNewWindow(latch, gauge, line)) {
    return latch.signs + 1 >= SIGNS_NEEDED ? null : { ...latch, readAt, signs: latch.signs + 1 };
  }
  const peakPercent = Math.max(latch.peakPercent, gauge.usedPercent);
  return { ...latch, readAt, signs: 0, peakPercent, resetsAt: gauge.resetsAt ?? latch.resetsAt };
}

function speaksForNewWindow(
  { resetsAt, peakPercent }: Latch,
  gauge: Gauge,
  { comparator, percent }: Line,
): boolean {
  const used = gauge.usedPercent;
  if (resetsAt === null) {
    const clearance = comparator === "reaches" ? percent - used : used - percent;
    return gauge.resetsAt === null && clearance >= CLEAR_BY;
  }

  const hasEmptied = used <= peakPercent / 2 && peakPercent - used >= CLEAR_BY;
  const hasMovedOn = used > IDLE_PERCENT && (gauge.resetsAt ?? 0) - resetsAt > CLEARLY_LATER;
  return hasEmptied || hasMovedOn;
}
