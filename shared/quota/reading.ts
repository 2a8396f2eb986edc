import { MINUTE } from "../time.ts";
import type { AccountState, Reading } from "./account.ts";
import { type Gauge, isSameGauge } from "./gauge.ts";

export const FRESH_FOR = 15 * MINUTE;

export const ACCOUNT_STATUSES = ["ok", "stale", "signed-out", "no-reading"] as const;
export type AccountStatus = (typeof ACCOUNT_STATUSES)[number];

/** The gauges that still say something. After its reset a gauge has no reading, which is not 0 %. */
export function liveGauges({ reading }: AccountState, now: number): Gauge[] {
  if (!reading) return [];

  // A blocked account sits idle, so its sign-in lapses and scans fail. Dropping the
  // reading then would lift the block on an account that is still full.
  return reading.gauges.filter(({ resetsAt }) => now < (resetsAt ?? reading.readAt + FRESH_FOR));
}

/** A held reading is a floor: usage may have grown since, so it proves "reaches" and nothing else. */
export function isHeld({ reading, failure }: AccountState, now: number): boolean {
  return reading !== null && (failure !== null || now - reading.readAt >= FRESH_FOR);
}

export function statusOf(account: AccountState, now: number): AccountStatus {
  if (account.failure?.kind === "signed-out") return "signed-out";
  if (liveGauges(account, now).length === 0) return "no-reading";
  return isHeld(account, now) ? "stale" : "ok";
}

export function refusalOf({ reading }: AccountState, now: number): string | null {
  return reading && now - reading.readAt < FRESH_FOR ? reading.refusal : null;
}

/** A gauge, or a refusal that no gauge explains. */
export interface WatchedGauge extends Gauge {
  refusal?: string;
}

/** An account that refuses work is as good as full, so a rule on "Any gauge" acts on it. */
export function watchedGauges(account: AccountState, now: number): WatchedGauge[] {
  const live = liveGauges(account, now);
  const refusal = refusalOf(account, now);
  if (refusal === null || live.some(({ pool, usedPercent }) => !pool && usedPercent >= 100))
    return live;
  return [{ window: "other", pool: null, usedPercent: 100, resetsAt: null, refusal }, ...live];
}

/** A gauge that could not be read this time holds until its reset, as a whole reading would. */
export function withUnreadGauges(reading: Reading, earlier: Reading): Reading {
  const unread = earlier.gauges.filter(
    (gauge) =>
      reading.readAt < (gauge.resetsAt ?? 0) &&
      !reading.gauges.some((other) => isSameGauge(gauge, other)),
  );
  return reading.isPartial && unread.length > 0
    ? { ...reading, gauges: [...reading.gauges, ...unread] }
    : reading;
}
