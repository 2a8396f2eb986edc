import { MINUTE } from "../time.ts";
import type { AccountState } from "./account.ts";
import type { Gauge } from "./gauge.ts";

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
