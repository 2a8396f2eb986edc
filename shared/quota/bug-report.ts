import type { AccountId, ScanFailure } from "./account.ts";

export const BUG_REPORT_FILE = "spillway-bug-report.json";

export const PARTLY_READ = "Spillway understood only part of the reply, so a gauge may be missing.";

/** Whether the trouble with an account may be ours, and not its sign-in's or the network's. */
export function isWorthReporting(failure: ScanFailure | null, isPartial = false): boolean {
  return failure ? failure.kind === "unreadable" : isPartial;
}

export function howToReport(id: AccountId): string {
  return `To save it for a bug report, run: spillway bug-report ${id}`;
}
