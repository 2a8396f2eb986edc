import { MINUTE } from "../time.ts";
import type { AccountState, Reading } from "./account.ts";
import { fullest, type Gauge, type GaugeWindow, isSameGauge, isSameReset } from "./gauge.ts";
import { FRESH_FOR, liveGauges } from "./reading.ts";

/** What the provider told an agent itself, which can be minutes ahead of any reading. */
export interface LimitHit {
  at: number;
  window: GaugeWindow | null;
  /** The model group, or null for the whole account. Left out when the provider does not say. */
  pool?: string | null;
  resetsAt: number | null;
}

/** A limit, placed on one of its account's gauges. */
export interface KnownLimit extends Omit<Gauge, "usedPercent"> {
  at: number;
  /** What that gauge read when the limit was hit. */
  readPercent: number | null;
  /** For a plan that shows no level: what the user had paid for at that time. */
  bought?: Pick<Reading, "plan" | "overage">;
}

/** A CLI's own usage cache can go on showing room for this long after the limit. */
const READING_LAG = 2 * MINUTE;

const REFUSED = "usage limit reached";

/** Where the provider does not say which gauge is spent, it is the fullest that could be. */
export function placeLimit(hit: LimitHit, reading: Reading | null): KnownLimit {
  if (reading?.unmeasured && hit.at < (reading.unmeasured.resetsAt ?? 0))
    return {
      ...reading.unmeasured,
      at: hit.at,
      readPercent: null,
      bought: { plan: reading.plan, overage: reading.overage },
    };

  const suspect = fullest(
    (reading?.gauges ?? []).filter(
      ({ window, pool, resetsAt }) =>
        hit.at < (resetsAt ?? Infinity) &&
        window === (hit.window ?? window) &&
        (hit.pool === undefined || hit.pool === pool),
    ),
  );
  return {
    at: hit.at,
    window: hit.window ?? suspect?.window ?? (reading ? "other" : "session"),
    pool: hit.pool ?? suspect?.pool ?? null,
    resetsAt: hit.resetsAt ?? suspect?.resetsAt ?? null,
    readPercent: suspect?.usedPercent ?? null,
  };
}

/** The account with that gauge full, until it resets or a later reading shows that it has. */
export function withLimit(
  account: AccountState,
  limit: KnownLimit | null,
  now: number,
): AccountState {
  const { reading } = account;
  if (!limit || now < limit.at - READING_LAG || now >= (limit.resetsAt ?? limit.at + FRESH_FOR))
    return account;

  const own = reading?.gauges.find((gauge) => isSameGauge(gauge, limit));
  if (reading && showsRoomAgain(reading, own, limit)) return account;

  const { window, pool, resetsAt } = limit;
  const spent = {
    ...own,
    window,
    pool,
    resetsAt,
    usedPercent: Math.max(100, own?.usedPercent ?? 0),
  };
  const live = liveGauges(account, now);
  const gauges = live.some((gauge) => gauge === own)
    ? live.map((gauge) => (gauge === own ? spent : gauge))
    : [spent, ...live];
  const readAt = Math.max(reading?.readAt ?? 0, limit.at);
  // With no level to go by, the refusal is all that is known.
  const refusal = reading?.unmeasured ? REFUSED : (reading?.refusal ?? null);
  return {
    ...account,
    reading: { plan: null, overage: null, ...reading, readAt, gauges, refusal },
  };
}

/** The same figure again is no news: the provider refused work at that figure. */
function showsRoomAgain(reading: Reading, gauge: Gauge | undefined, limit: KnownLimit): boolean {
  const { readAt, unmeasured } = reading;
  if (readAt <= limit.at) return false;
  if (unmeasured && limit.bought)
    return (
      hasBoughtMore(reading, limit.bought) || !isSameReset(unmeasured.resetsAt, limit.resetsAt)
    );
  // An owner can raise an allowance at any time, and its reading says whether it is spent.
  if (!gauge || gauge.allowance || limit.readPercent === null)
    return readAt > limit.at + READING_LAG;

  const hasNewWindow =
    readAt > limit.at + READING_LAG && !isSameReset(gauge.resetsAt, limit.resetsAt);
  return gauge.usedPercent < limit.readPercent || hasNewWindow;
}

function hasBoughtMore(now: Reading, then: NonNullable<KnownLimit["bought"]>): boolean {
  const paidRoom = ({ overage }: typeof then): number => overage?.balance ?? overage?.limit ?? 0;
  // One of the two ways to read an account may not name its plan.
  const isOtherPlan = now.plan !== null && then.plan !== null && now.plan !== then.plan;
  return isOtherPlan || paidRoom(now) > paidRoom(then);
}
