import { type Gauge, isSameReset } from "../quota/gauge.ts";
import { MINUTE } from "../time.ts";

/**
 * Learns what an attempt costs on one percent gauge, from readings around a job's own spend.
 * Other work moves the gauge too and is counted as the job's, which errs on the cautious side.
 */
export interface GaugeTrack extends Gauge {
  /** When `usedPercent` was read. */
  readAt: number;
  /** The level at which the job was admitted in this window. */
  admittedAt: number;
  /** The stretch that is being measured: its first level, and the attempts that it has seen. */
  from: number;
  seen: number;
  /** Attempts started that the latest reading may not show. */
  unseen: number;
  /** The percent that earlier runs have spent, and that the latest reading may not show. */
  owed: number;
  /** Earlier stretches: the most that they can have risen, over so many attempts. */
  past: { rise: number; attempts: number };
}

export interface Margins {
  /** The percent of each gauge that is left for the user. */
  keep: number;
  safety: number;
}

/** Gauges show whole percents, so the true level may be this much higher. */
const GRAIN = 1;
/** Left under the ceiling for what other work adds while the last attempts are in flight. */
const CUSHION = 1.5;
/** What an attempt is taken to cost until one has been measured. */
const FIRST_GUESS = 2;
/** How far a gauge is taken to be behind the spend, at the most. */
export const MOST_LAG = 2 * MINUTE;
export const PILOT_ITEMS = 3;
/** A measurement is trusted for this many times as many attempts as it rests on. */
const TRUST = 4;
/** The share of the room that is spent before the gauge is looked at again. */
const STRIDE = 0.5;
/** One attempt can cost more than the average, so the last ones need this much more room. */
const ROOM_FOR_ONE = 2;
/** Two sources of one gauge can disagree a little. A fall of more than this is an early reset. */
const SLACK = 5;

export function startTrack(gauge: Gauge, readAt: number): GaugeTrack {
  const level = gauge.usedPercent;
  const past = { rise: 0, attempts: 0 };
  return { ...gauge, readAt, admittedAt: level, from: level, seen: 0, unseen: 0, owed: 0, past };
}

/** `unseen` is how many of the job's attempts had not ended when the reading was taken. */
export function withReading(
  track: GaugeTrack,
  gauge: Gauge,
  readAt: number,
  unseen: number,
): GaugeTrack {
  if (readAt <= track.readAt) return track;
  if (hasTurned(track, gauge)) {
    return { ...startTrack(gauge, readAt), unseen, past: closed(track) };
  }
  return {
    ...track,
    readAt,
    resetsAt: gauge.resetsAt,
    usedPercent: Math.max(track.usedPercent, gauge.usedPercent),
    seen: track.seen + Math.max(0, track.unseen - unseen),
    unseen: Math.min(track.unseen, unseen),
    owed: 0,
  };
}

/** After a break, what the gauge did in between says nothing about the job. */
export function resumeTrack(track: GaugeTrack, gauge: Gauge, readAt: number): GaugeTrack {
  const fresh = { ...startTrack(gauge, readAt), past: closed(track) };
  return hasTurned(track, gauge) ? fresh : { ...fresh, admittedAt: track.admittedAt };
}

/** The most that an attempt can have cost on average. Null until one has been seen. */
export function costOf({ past, seen, usedPercent, from }: GaugeTrack): number | null {
  if (seen === 0) return past.attempts === 0 ? null : past.rise / past.attempts;

  const rise = usedPercent - from;
  const pooled = (past.rise + rise + GRAIN) / (past.attempts + seen);
  // Today's items may be dearer than those of the past.
  return Math.max(pooled, (rise - GRAIN) / seen);
}

export function costOrGuess(track: GaugeTrack): number {
  return costOf(track) ?? FIRST_GUESS;
}

/** How far the gauge may still rise from what has been started. */
export function stillToShow(track: GaugeTrack): number {
  return track.owed + track.unseen * costOrGuess(track);
}

/** The level that the job stays under for this whole window. */
export function ceilingLevel({ admittedAt }: GaugeTrack, { keep, safety }: Margins): number {
  return admittedAt + Math.max(0, 100 - keep - admittedAt) * safety;
}

export function roomOf(track: GaugeTrack, margins: Margins): number {
  return Math.max(0, ceilingLevel(track, margins) - track.usedPercent - GRAIN - CUSHION);
}

/** Whether one more attempt may start, must wait for a newer reading, or would not fit. */
export function nextOnGauge(track: GaugeTrack, margins: Margins): "go" | "read" | "full" {
  const room = roomOf(track, margins);
  const cost = costOrGuess(track);
  const left = room - stillToShow(track);
  const trusted = Math.max(PILOT_ITEMS, TRUST * (track.seen + track.past.attempts));
  // One attempt is always unseen where a reply carries the gauge as it stood before that reply.
  const isInStride = track.unseen <= 1 || left - cost >= room * (1 - STRIDE);
  if (left >= cost * ROOM_FOR_ONE && isInStride && track.unseen < trusted) return "go";

  const canLearnMore =
    track.unseen > 1 || track.owed > 0 || (track.unseen > 0 && track.seen < PILOT_ITEMS);
  return canLearnMore && room > 0 ? "read" : "full";
}

/**
 * Whether one more attempt fits even if the reading shows nothing yet of the last `lagging` that
 * it was taken after. A gauge that is behind makes attempts look free.
 */
export function fitsDespiteLag(track: GaugeTrack, lagging: number, margins: Margins): boolean {
  const { seen, unseen, from, usedPercent } = track;
  if (lagging === 0) return true;

  const shown = Math.max(0, seen - lagging);
  const cost = Math.min(
    (usedPercent - from + GRAIN) / shown,
    Math.max(FIRST_GUESS, costOrGuess(track)),
  );
  return from + (seen + unseen + 1) * cost <= ceilingLevel(track, margins) - CUSHION;
}

/** False when not even an empty window has room for one attempt, so that waiting would not help. */
export function fitsInAWindow(track: GaugeTrack, margins: Margins): boolean {
  const empty = startTrack({ ...track, usedPercent: 0 }, track.readAt);
  return nextOnGauge({ ...empty, past: closed(track) }, margins) === "go";
}

export function hasTurned(track: Gauge, gauge: Gauge): boolean {
  // A window that had not started gets its reset from the job's first attempt.
  const isSameWindow = track.resetsAt === null || isSameReset(track.resetsAt, gauge.resetsAt);
  return !isSameWindow || gauge.usedPercent < track.usedPercent - SLACK;
}

/** Older stretches count half each time, so that the estimate follows a job that changes. */
function closed({ past, seen, usedPercent, from }: GaugeTrack): GaugeTrack["past"] {
  if (seen === 0) return past;
  return {
    rise: past.rise / 2 + usedPercent - from + GRAIN,
    attempts: past.attempts / 2 + seen,
  };
}
