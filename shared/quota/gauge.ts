import { DAY, HOUR, MINUTE } from "../time.ts";

export const WINDOWS = ["session", "daily", "weekly", "monthly"] as const;
export type NamedWindow = (typeof WINDOWS)[number];

/** A window that the provider does not name or time is "other". Only "Any gauge" watches it. */
export type GaugeWindow = NamedWindow | "other";

export interface Gauge {
  window: GaugeWindow;
  /** The model group, or null for the whole account. */
  pool: string | null;
  usedPercent: number;
  /** Null while the window has not started, or when the provider does not say. */
  resetsAt: number | null;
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
  return gauges.toSorted((a, b) => b.usedPercent - a.usedPercent)[0];
}

/** When all of these have reset, or null if one of them does not say. */
export function lastReset(gauges: readonly Gauge[]): number | null {
  const last = Math.max(...gauges.map(({ resetsAt }) => resetsAt ?? Infinity));
  return last < Infinity ? last : null;
}

/** Two versions of one family share a pool. The fuller one is the one that binds. */
export function withoutLesserTwins(gauges: readonly Gauge[]): Gauge[] {
  return gauges.filter(
    (gauge) => gauge === fullest(gauges.filter((other) => isSameGauge(gauge, other))),
  );
}
