import { maxBy, memoize, round, sumBy } from "es-toolkit";
import { providerOf } from "#main/providers/providers.ts";
import { History } from "#main/quota/scanner/history.ts";
import type { Store } from "#main/store/store.ts";
import type { SharedGauge, SpendQuestion } from "#shared/operations/spend.ts";
import type { AccountState } from "#shared/quota/account.ts";
import { spanOf } from "#shared/quota/forecast.ts";
import { type Gauge, lengthOf } from "#shared/quota/gauge.ts";
import type { Catalog } from "#shared/quota/provider.ts";
import { accountName, poolLabel, windowLabel } from "#shared/quota/words.ts";
import {
  type Burst,
  overlapOf,
  risesOf,
  type SharedRise,
  shareRises,
  weightOf,
} from "#shared/spend/shares.ts";
import { DAY } from "#shared/time.ts";
import type { Spent } from "./spent.ts";

export interface GaugeToShare {
  account: AccountState;
  gauge: Gauge;
  /** Of its current window. */
  startsAt: number;
}

export interface GaugeShares {
  summary: SharedGauge;
  rises: SharedRise<Burst & { spent: Spent }>[];
}

/** A rise can be older than the time that was asked for, and more rises tell the usual rate better. */
export function lookBackFrom(since: number): number {
  return since - 7 * DAY;
}

/** The one that was asked for, or else the longest. None where no file tells of replies. */
export function gaugeToShare(
  account: AccountState,
  { window, pool }: SpendQuestion,
  now: number,
): GaugeToShare | undefined {
  const candidates = (account.reading?.gauges ?? []).filter(
    (gauge) => gauge.pool === pool && (window ?? gauge.window) === gauge.window,
  );
  const gauge = maxBy(candidates, (each) => lengthOf(each) ?? 0);
  if (!gauge || !providerOf(account.provider).loadTokenLogs) return undefined;

  // After a reset that no reading has followed, the window began no earlier than that reset.
  const span = spanOf(gauge);
  const earliest = now - (lengthOf(gauge) ?? 7 * DAY);
  const startsAt =
    span && span.resetsAt > now ? span.startsAt : Math.max(earliest, span?.resetsAt ?? 0);
  return { account, gauge, startsAt };
}

export function sharesOf(
  { db }: Store,
  { account, gauge, since }: GaugeToShare & { since: number },
  spent: readonly Spent[],
  catalog: Catalog,
): GaugeShares {
  const { window, pool } = gauge;
  const { modelLogic, families } = providerOf(account.provider);
  const tierOf = memoize(
    (model: string) => families.find(({ id }) => id === modelLogic.familyOf(model))?.tier,
  );
  const drawsOn = memoize(
    (model: string) => pool === null || modelLogic.drawsOn(model, pool, account.reading),
  );
  const bursts = spent
    .filter(({ part }) => part.accountId === account.id && drawsOn(part.model))
    .map((each) => ({
      firstAt: each.firstAt,
      lastAt: each.lastAt,
      weight: weightOf(each, tierOf(each.part.model)),
      spent: each,
    }));

  // With no reply to share a rise among, there is no rate to learn.
  const from = bursts.length > 0 ? lookBackFrom(since) : since;
  const known = risesOf(new History(db).since(account.id, from), gauge).filter(
    ({ to }) => to > from,
  );
  const rises = shareRises(known, bursts)
    .filter(({ to }) => to > since)
    .map((rise) => ({
      ...rise,
      shares: rise.shares.filter(({ burst }) => burst.lastAt >= since),
      elsewhere: rise.elsewhere * overlapOf(rise.lastSeenAt, rise.to, since, Infinity),
    }));

  const elsewhere = sumBy(rises, (rise) => rise.elsewhere);
  const here = sumBy(rises, ({ shares }) => sumBy(shares, ({ points }) => points));
  const group = pool === null ? "" : `${poolLabel(catalog, account.provider, pool)} `;
  const summary = {
    accountId: account.id,
    window,
    pool,
    name: `${accountName(catalog, account.id)}'s ${group}${windowLabel(gauge).toLowerCase()}`,
    risenPercent: round(here + elsewhere, 2),
    elsewherePercent: round(elsewhere, 2),
  };
  return { summary, rises };
}
