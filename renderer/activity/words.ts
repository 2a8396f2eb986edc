import type { ActivityEntry } from "#shared/operations/activity.ts";
import { formatDay } from "#shared/time.ts";

export const KIND_LABELS: Record<ActivityEntry["kind"], string> = {
  launch: "Launches",
  firing: "Rule firings",
  alert: "Alerts",
  move: "Moves",
  change: "Settings changes",
};

export const OUTCOME_LABELS: Record<ActivityEntry["outcome"], string> = {
  unchanged: "Unchanged",
  changed: "Changed",
  blocked: "Blocked",
  done: "Done",
  failed: "Failed",
};

const CALLER_LABELS: Record<string, string> = {
  window: "In the app",
  cli: "In a terminal",
  mcp: "By an agent",
  phone: "From a phone",
};

/** What a row says beside its summary: who made a change, or else how it came out. */
export function rowNote({ kind, origin, outcome }: ActivityEntry): string | undefined {
  if (kind === "change") return CALLER_LABELS[origin ?? ""];
  return outcome === "done" ? undefined : OUTCOME_LABELS[outcome];
}

/** "Today", "Yesterday", "Tue 29 Dec". */
export function dayLabel(instant: number, now: number): string {
  const day = new Date(instant).toDateString();
  const date = new Date(now);
  if (day === date.toDateString()) return "Today";

  date.setDate(date.getDate() - 1);
  return day === date.toDateString() ? "Yesterday" : formatDay(instant);
}
