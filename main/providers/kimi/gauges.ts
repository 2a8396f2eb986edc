import { z } from "zod";
import type { Overage } from "#shared/quota/account.ts";
import { type Gauge, type GaugeWindow, windowOfLength } from "#shared/quota/gauge.ts";
import { DAY, HOUR, MINUTE, SECOND } from "#shared/time.ts";
import type { Scan } from "../provider.ts";
import { unreadable } from "../replies.ts";
import { Amount, IsoInstant, percentOf, readingOf } from "../reply-parts.ts";

const Ratio = z.object({ used_ratio: Amount, reset_time: IsoInstant.nullish() }).nullish();

/** Zeros are left out: no `used` when it is fresh, no `remaining` when it is spent. */
const Count = z
  .object({
    limit: Amount.optional(),
    used: Amount.optional(),
    remaining: Amount.optional(),
    resetTime: IsoInstant.nullish(),
  })
  .nullish();

const Period = z.object({ duration: Amount, timeUnit: z.string() }).nullish();

const Wallet = z.object({
  balance: z.object({ type: z.literal("BOOSTER"), amountLeft: Amount }),
  monthlyUsed: z
    .object({ currency: z.string().regex(/^[A-Z]{3}$/) })
    .nullish()
    .catch(null),
});
const WALLET_UNITS = 1e8;

const Usages = z.object({
  usages: z.object({ limit_5h: Ratio, limit_7d: Ratio, limit_month_total: Ratio }).nullish(),
  usage: Count,
  limits: z.array(z.object({ window: Period, detail: Count })).nullish(),
  boosterWallet: Wallet.nullish().catch(null),
});

const ServerRatio = z
  .object({ usedRatio: Amount, resetAt: IsoInstant.nullish() })
  .transform(({ usedRatio, resetAt }) => ({ used_ratio: usedRatio, reset_time: resetAt }))
  .nullish();

const ServerUsages = z.object({
  data: z.object({
    quota: z.object({
      usages: z.object({ limit5h: ServerRatio, limit7d: ServerRatio, monthTotal: ServerRatio }),
    }),
  }),
});

const UNITS = new Map([
  ["TIME_UNIT_SECOND", SECOND],
  ["TIME_UNIT_MINUTE", MINUTE],
  ["TIME_UNIT_HOUR", HOUR],
  ["TIME_UNIT_DAY", DAY],
  ["TIME_UNIT_WEEK", 7 * DAY],
]);

/** The ratios stay at 0 on some accounts while the counts show a spent week, so the fuller binds. */
export function toScan(body: unknown, now: number): Scan {
  const { data, error } = Usages.safeParse(body);
  if (!data) return unreadable("Kimi", error);

  const gauges = [
    fromRatio("session", data.usages?.limit_5h),
    fromRatio("weekly", data.usages?.limit_7d),
    fromRatio("monthly", data.usages?.limit_month_total),
    ...(data.limits ?? []).map(({ window, detail }) => fromCount(windowOf(window), detail)),
    fromCount("weekly", data.usage),
  ];
  return readingOf("Kimi", gauges, { readAt: now, overage: toOverage(data.boosterWallet) });
}

/** The CLI's server passes on the ratios alone. All at zero, they prove nothing. */
export function fromLocalServer(body: unknown, now: number): Scan {
  const { data, error } = ServerUsages.safeParse(body);
  if (!data) return unreadable("Kimi", error);

  const { limit5h, limit7d, monthTotal } = data.data.quota.usages;
  const gauges = [
    fromRatio("session", limit5h),
    fromRatio("weekly", limit7d),
    fromRatio("monthly", monthTotal),
  ];
  return readingOf("Kimi", gauges.some((gauge) => gauge?.usedPercent) ? gauges : [], {
    readAt: now,
  });
}

function fromRatio(window: GaugeWindow, ratio: z.infer<typeof Ratio>): Gauge | null {
  if (!ratio) return null;
  return {
    window,
    pool: null,
    usedPercent: percentOf(ratio.used_ratio),
    resetsAt: ratio.reset_time ?? null,
  };
}

function fromCount(window: GaugeWindow, count: z.infer<typeof Count>): Gauge | null {
  const { limit, used, remaining, resetTime } = count ?? {};
  if (!limit) return null;
  const spent = used ?? (remaining === undefined ? -1 : limit - remaining);
  if (spent < 0) return null;
  return { window, pool: null, usedPercent: percentOf(spent, limit), resetsAt: resetTime ?? null };
}

function windowOf(period: z.infer<typeof Period>): GaugeWindow {
  const length = period ? period.duration * (UNITS.get(period.timeUnit) ?? 0) : 0;
  return length > 0 ? windowOfLength(length) : "other";
}

function toOverage(wallet: z.infer<typeof Wallet> | null | undefined): Overage | null {
  if (!wallet?.balance.amountLeft) return null;
  const balance = wallet.balance.amountLeft / WALLET_UNITS;
  return { unit: wallet.monthlyUsed?.currency ?? "USD", spent: null, limit: null, balance };
}
