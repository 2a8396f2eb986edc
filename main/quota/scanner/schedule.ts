import type { Identity, PollingLimits, Scan } from "#main/providers/provider.ts";
import type { Reading, ScanFailure } from "#shared/quota/account.ts";
import type { KnownLimit } from "#shared/quota/limit.ts";
import { withUnreadGauges } from "#shared/quota/reading.ts";
import { HOUR, isAhead, MINUTE, SECOND } from "#shared/time.ts";

/** All that is known about reading one account. */
export interface ScanRecord {
  reading: Reading | null;
  failure: ScanFailure | null;
  identity: Identity | null;
  /** The latest usage limit that a run on it has hit. */
  limit: KnownLimit | null;
  /** When each scan of the last hour ended, oldest first. The latest is always kept. */
  attempts: number[];
  failuresInRow: number;
  /** How long after the latest attempt a failed scan is tried again. */
  retryAfter: number;
  /** When the scan that is under way began. */
  leasedAt: number | null;
}

export const NEVER_SCANNED: ScanRecord = {
  reading: null,
  failure: null,
  identity: null,
  limit: null,
  attempts: [],
  failuresInRow: 0,
  retryAfter: 0,
  leasedAt: null,
};

export type Pace = "idle" | "busy" | "urgent";

export interface Want {
  /** How old a reading may be. Zero is a person asking for one now. */
  maxAge: number;
  limits: PollingLimits;
  /** When the account's sign-in file was last written. */
  signedInAt: number;
  now: number;
}

const LEASE_MARGIN = 10 * SECOND;

/** A lease outlives its scan's time limit only when its process died. */
export function isScanning(
  { leasedAt }: ScanRecord,
  { timeout }: PollingLimits,
  now: number,
): boolean {
  return leasedAt !== null && Math.abs(now - leasedAt) < timeout + LEASE_MARGIN;
}

export function backOffUntil(
  { failure, attempts, retryAfter }: ScanRecord,
  now: number,
): number | null {
  const last = attempts.at(-1) ?? 0;
  const isBackingOff = failure?.kind === "throttled" && Math.abs(now - last) < retryAfter;
  return isBackingOff ? last + retryAfter : null;
}

export function isDue(record: ScanRecord, { maxAge, limits, signedInAt, now }: Want): boolean {
  const { reading, failure, attempts, retryAfter } = record;
  if (backOffUntil(record, now) !== null) return false;

  const last = attempts.at(-1);
  if (maxAge === 0 || last === undefined || isAhead(last, now)) return true;
  if (attemptsInLastHour(record, now).length >= limits.perHour) return false;
  if (signedInAt > last + 1 && signedInAt <= now + 1) return true;
  if (failure || !reading) return now - last >= retryAfter;

  const passedResets = reading.gauges.flatMap(({ resetsAt }) =>
    resetsAt !== null && resetsAt <= now ? resetsAt : [],
  );
  if (passedResets.some((resetsAt) => resetsAt > last)) return true;
  const isOld = now - reading.readAt >= maxAge || passedResets.length > 0;
  return isOld && now - last >= Math.min(maxAge, limits.urgentEvery);
}

/** The urgent pace spends only what a whole hour at the busy pace would leave of the allowance. */
export function intervalAt(
  pace: Pace,
  record: ScanRecord,
  limits: PollingLimits,
  now: number,
): number {
  if (pace !== "urgent") return pace === "busy" ? limits.busyEvery : limits.idleEvery;

  const recent = attemptsInLastHour(record, now);
  const hurried = recent.filter(
    (at, index) => at - (recent[index - 1] ?? -Infinity) < limits.busyEvery,
  );
  return hurried.length < limits.perHour - HOUR / limits.busyEvery
    ? limits.urgentEvery
    : limits.busyEvery;
}

export function afterScan(record: ScanRecord, scan: Scan, now: number): ScanRecord {
  const identity = scan.identity ?? record.identity;
  // Someone else has signed in to this directory, and the old gauges are not theirs.
  const isSameOwner = record.identity === null || record.identity.key === identity?.key;
  const held = isSameOwner && scan.failure?.kind !== "api-key" ? record.reading : null;
  const failuresInRow = scan.failure ? record.failuresInRow + 1 : 0;

  return {
    reading: newer(held, scan.reading, now),
    failure: scan.failure ?? null,
    identity,
    limit: isSameOwner ? record.limit : null,
    attempts: [...attemptsInLastHour(record, now), now].slice(-100),
    failuresInRow,
    retryAfter: scan.failure ? waitAfter(scan.failure, failuresInRow, scan.retryAfter) : 0,
    leasedAt: null,
  };
}

/** By when they were taken, not by when they came, unless the clock has been set back since. */
function newer(held: Reading | null, offered: Reading | undefined, now: number): Reading | null {
  if (!held || !offered) return offered ?? held;
  return offered.readAt >= held.readAt || isAhead(held.readAt, now)
    ? withUnreadGauges(offered, held)
    : held;
}

function waitAfter({ kind }: ScanFailure, failuresInRow: number, asked = 0): number {
  // "Retry-After: 0" is still a refusal, so a throttle always waits.
  const [first, longest] = kind === "throttled" ? [5 * MINUTE, HOUR] : [MINUTE, 15 * MINUTE];
  const doubled = Math.min(first * 2 ** (failuresInRow - 1), longest);
  return Math.min(Math.max(doubled, asked), Number.MAX_SAFE_INTEGER);
}

function attemptsInLastHour({ attempts }: ScanRecord, now: number): number[] {
  return attempts.filter((at) => at > now - HOUR && at <= now);
}
