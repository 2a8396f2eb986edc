import { formatDuration } from "../time.ts";
import { type Gauge, isSameGauge, isSameReset, lengthOf, WINDOW_LENGTH } from "./gauge.ts";
import type { Stretch } from "./history.ts";
import { formatPercent } from "./words.ts";

export interface Forecast {
  /** Null when the gauge lasts until its reset. */
  runsOutAt: number | null;
  percentAtReset: number;
  text: string;
}

export interface Span {
  startsAt: number;
  resetsAt: number;
}

/** The pace is taken over this share of the window: an hour of a session, a day and more of a week. */
const RECENT_SHARE = 1 / 5;
/** Any less of a window, and one whole percent swings the forecast wildly. */
const LEAST_SHARE = 1 / 20;

export function spanOf(gauge: Gauge): Span | null {
  const { resetsAt } = gauge;
  const length = lengthOf(gauge);
  if (length === null || resetsAt === null) return null;

  // Thirty days back from 1 February, January would not have begun on its first day.
  const end = new Date(resetsAt);
  const isCalendarMonth = length === WINDOW_LENGTH.monthly && end.getUTCDate() === 1;
  const startsAt = isCalendarMonth ? end.setUTCMonth(end.getUTCMonth() - 1) : resetsAt - length;
  return { startsAt, resetsAt };
}

/** Where even spending would be by now. */
export function evenPace({ startsAt, resetsAt }: Span, now: number): number {
  return Math.min(100, Math.max(0, (100 * (now - startsAt)) / (resetsAt - startsAt)));
}

/** Carries the recent pace on to the reset. With no history, it uses the pace since the window began. */
export function forecastOf(
  gauge: Gauge,
  now: number,
  stretchAt: (instant: number) => Stretch | undefined,
): Forecast | null {
  const span = spanOf(gauge);
  if (!span || gauge.usedPercent >= 100) return null;

  const length = span.resetsAt - span.startsAt;
  const recently = now - Math.round(length * RECENT_SHARE);
  const stretch = stretchAt(recently);
  const earlier = stretch?.gauges.find(
    (other) =>
      isSameGauge(other, gauge) &&
      isSameReset(other.resetsAt, gauge.resetsAt) &&
      other.usedPercent <= gauge.usedPercent,
  );
  const since = stretch && earlier ? Math.min(stretch.lastAt, recently) : span.startsAt;
  if (now - since < length * LEAST_SHARE) return null;

  const perMs = (gauge.usedPercent - (earlier?.usedPercent ?? 0)) / (now - since);
  const percentAtReset = gauge.usedPercent + perMs * (span.resetsAt - now);
  if (percentAtReset < 100) {
    const text =
      perMs === 0
        ? "steady, lasts until the reset"
        : `on course for ${formatPercent(percentAtReset)} by the reset`;
    return { runsOutAt: null, percentAtReset, text };
  }

  const left = Math.round((100 - gauge.usedPercent) / perMs);
  return {
    runsOutAt: now + left,
    percentAtReset: 100,
    text: `runs out in ${formatDuration(left)}, before the reset`,
  };
}
