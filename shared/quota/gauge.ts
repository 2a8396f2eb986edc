import { maxBy } from "es-toolkit";
import { DAY, HOUR, MINUTE } from "../time.ts";

export const WINDOWS = ["session", "daily", "weekly", "monthly"] as const;
export type NamedWindow = (typeof WINDOWS)[number];

/** A window that the provider does not name or time is "other". Only "Any gauge" watches it. */
export type GaugeWindow = NamedWindow | "other";

/** What a gauge counts, where the provider says: $475 of $500. */
export interface Allowance {
  /** An ISO currency code, "credits" or "requests". Amounts are in whole units. */
  unit: string;
  used: number;
  limit: number;
}

export interface Gauge {
  window: GaugeWindow;
  /** In milliseconds, where it is not the window's usual length. It then names the gauge. */
  length?: number;
  /** The model group, or null for the whole account. */
  pool: string | null;
  usedPercent: number;
  /** Null while the window has not started, or when the provider does not say. */
  resetsAt: number | null;
  allowance?: Allowance;
}

export const WINDOW_LENGTH: Record<NamedWindow, number> = {
  session: 5 * HOUR,
  daily: DAY,
  weekly: 7 * DAY,
  monthly: 30 * DAY,
};

export function windowOfLength(ms: number): NamedWindow {
  if (ms <= 12 * HOUR) return "session";
  if (ms <= 3 * DAY) return "daily";
  return ms <= 14 * DAY ? "weekly" : "monthly";
}

/** Months differ, and so does a day on which the clocks change. */
const USUAL_WITHIN = 0.07;

/** Rules watch a window of any length under the nearest name: three hours are a session. */
export function windowLasting(ms: number | null | undefined): Pick<Gauge, "window" | "length"> {
  if (!ms || ms < MINUTE) return { window: "other" };
  const window = windowOfLength(ms);
  const isUsual = Math.abs(ms / WINDOW_LENGTH[window] - 1) <= USUAL_WITHIN;
  return isUsual ? { window } : { window, length: ms };
}

export function lengthOf({ window, length }: Pick<Gauge, "window" | "length">): number | null {
  return length ?? (window === "other" ? null : WINDOW_LENGTH[window]);
}

export function isSameGauge(
  a: Pick<Gauge, "window" | "pool">,
  b: Pick<Gauge, "window" | "pool">,
): boolean {
  return a.window === b.window && a.pool === b.pool;
}

const RESET_JITTER = 5 * MINUTE;

/** Providers compute a reset anew for each reply, so one window's reset drifts between polls. */
export function isSameReset(a: number | null, b: number | null): boolean {
  return a === null || b === null ? a === b : Math.abs(a - b) <= RESET_JITTER;
}

export function fullest<T extends { usedPercent: number }>(gauges: readonly T[]): T | undefined {
  return maxBy(gauges, ({ usedPercent }) => usedPercent);
}

/** When all of these have reset, or null if one of them does not say. */
export function lastReset(gauges: readonly Gauge[]): number | null {
  const last = Math.max(...gauges.map(({ resetsAt }) => resetsAt ?? Infinity));
  return last < Infinity ? last : null;
}

/** An hour's limit beside a five-hour one is no second session. The usual length keeps the name. */
export function toldApart(gauges: readonly Gauge[]): Gauge[] {
  const rank = ({ length }: Gauge): number => length ?? Infinity;
  return gauges.map((gauge) =>
    gauges.some((other) => isSameGauge(gauge, other) && rank(other) > rank(gauge))
      ? { ...gauge, window: "other" }
      : gauge,
  );
}

/** Two versions of one family share a pool. The fuller one is the one that binds. */
export function withoutLesserTwins(gauges: readonly Gauge[]): Gauge[] {
  return gauges.filter(
    (gauge) => gauge === fullest(gauges.filter((other) => isSameGauge(gauge, other))),
  );
}
