import { allHandled } from "../all-handled.ts";
import type { AccountId, AccountState } from "../quota/account.ts";
import { fullest, type Gauge } from "../quota/gauge.ts";
import { isHeld, type WatchedGauge, watchedGauges } from "../quota/reading.ts";
import { MINUTE } from "../time.ts";
import type { Condition, Threshold } from "./rule.ts";

/** The gauge that a verdict rests on. */
export interface Evidence extends WatchedGauge {
  accountId: AccountId;
  readAt: number;
}

export type Shortfall = "threshold" | "held" | "far-from-reset" | "second-condition";

export type Finding =
  | { kind: "no-reading" }
  | { kind: "not-met"; shortfall: Shortfall; gauge: Evidence }
  /** `gauges` are all that met the threshold; `gauge` is the fullest of them. */
  | { kind: "met"; gauge: Evidence; gauges: Evidence[] };

export function watches(
  { window, pool }: Pick<Condition, "window" | "pool">,
  gauge: Gauge,
): boolean {
  return (window === "any" || gauge.window === window) && (pool === null || gauge.pool === pool);
}

export function watchedAccounts(
  { provider, accountId }: Condition,
  accounts: readonly AccountState[],
): AccountState[] {
  return accounts.filter((account) =>
    accountId === null ? account.provider === provider : account.id === accountId,
  );
}

/** Judges a condition on one account, whichever account the condition names. */
export function judgeAccount(condition: Condition, account: AccountState, now: number): Finding {
  // `watchedAccounts` is what reads the first two.
  const { provider: _, accountId: __, pool, window, comparator, percent, ...rest } = condition;
  const { withinMinutesOfReset, second, ...unhandled } = rest;
  allHandled(unhandled);

  const first = judgeThreshold({ window, comparator, percent }, account, now, (gauge) =>
    watches({ window, pool }, gauge),
  );
  if (first.kind !== "met") return first;

  const gauges = first.gauges.filter((gauge) => isNearReset(withinMinutesOfReset, gauge, now));
  const gauge = fullest(gauges);
  if (!gauge) return { kind: "not-met", shortfall: "far-from-reset", gauge: first.gauge };

  if (second) {
    // A group shares the account's own gauges: there is a Fable week, but no Fable session.
    const finding = judgeThreshold(second, account, now, (other) =>
      watches({ window: second.window, pool: other.pool && pool }, other),
    );
    if (finding.kind !== "met") return { kind: "not-met", shortfall: "second-condition", gauge };
  }
  return { kind: "met", gauge, gauges };
}

/** Judges a condition on its own account or, for Most constrained, on the fullest one. */
export function judgeCondition(
  condition: Condition,
  accounts: readonly AccountState[],
  now: number,
): Finding {
  const watched = watchedAccounts(condition, accounts);
  return mostConstrained(
    condition,
    watched.map((account) => judgeAccount(condition, account, now)),
  );
}

export function mostConstrained(condition: Condition, all: readonly Finding[]): Finding {
  const findings = all
    .filter((finding) => finding.kind !== "no-reading")
    .toSorted((a, b) => b.gauge.usedPercent - a.gauge.usedPercent);

  const met = condition.comparator === "reaches" && findings.find(({ kind }) => kind === "met");
  return met || (findings[0] ?? { kind: "no-reading" });
}

function judgeThreshold(
  { comparator, percent }: Threshold,
  account: AccountState,
  now: number,
  isWatched: (gauge: Gauge) => boolean,
): Finding {
  if (!account.reading) return { kind: "no-reading" };

  const { readAt, gauges: everRead, isPartial } = account.reading;
  const live = watchedGauges(account, now)
    .filter(isWatched)
    .map((gauge) => ({ accountId: account.id, readAt, ...gauge }));
  const gauge = fullest(live);
  if (!gauge) return { kind: "no-reading" };

  const reached = live.filter(({ usedPercent }) => usedPercent >= percent);
  if (comparator === "reaches") {
    return reached.length > 0
      ? { kind: "met", gauge, gauges: reached }
      : { kind: "not-met", shortfall: "threshold", gauge };
  }

  if (reached.length > 0) return { kind: "not-met", shortfall: "threshold", gauge };
  const someHaveLapsed = live.length < everRead.filter(isWatched).length;
  return isHeld(account, now) || someHaveLapsed || isPartial
    ? { kind: "not-met", shortfall: "held", gauge }
    : { kind: "met", gauge, gauges: live };
}

function isNearReset(withinMinutesOfReset: number | null, gauge: Gauge, now: number): boolean {
  if (withinMinutesOfReset === null) return true;
  return gauge.resetsAt !== null && gauge.resetsAt - now <= withinMinutesOfReset * MINUTE;
}
