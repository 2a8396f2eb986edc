import { z } from "zod";
import type { Overage } from "#shared/quota/account.ts";
import { type Gauge, type GaugeWindow, windowLasting } from "#shared/quota/gauge.ts";
import { DAY, HOUR, MINUTE, SECOND } from "#shared/time.ts";
import { parseReply } from "../parse-reply.ts";
import type { Scan } from "../provider.ts";
import { unreadable } from "../replies.ts";
import {
  Amount,
  Currency,
  orNull,
  percentOf,
  readingOf,
  ResetTime,
  rowsOf,
} from "../reply-parts.ts";

const Ratio = z.object({ used_ratio: Amount, reset_time: ResetTime }).nullish();

/** Zeros are left out: no `used` when it is fresh, no `remaining` when it is spent. */
const Count = z
  .object({
    limit: Amount.nullish(),
    used: Amount.nullish(),
    remaining: Amount.nullish(),
    resetTime: ResetTime,
    resetAt: ResetTime,
    reset_time: ResetTime,
    reset_at: ResetTime,
  })
  .nullish();

const Period = orNull(z.object({ duration: Amount, timeUnit: z.string() }));

const Money = orNull(z.object({ currency: Currency }));
const Wallet = orNull(
  z.object({
    balance: z.object({ type: z.literal("BOOSTER"), amountLeft: orNull(Amount.default(0)) }),
    monthlyChargeLimit: Money,
    monthlyUsed: Money,
  }),
);
const WALLET_UNITS = 1e8;

const Usages = z.object({
  usages: z.object({ limit_5h: Ratio, limit_7d: Ratio, limit_month_total: Ratio }).nullish(),
  usage: Count,
  limits: rowsOf(z.object({ window: Period, detail: Count })),
  boosterWallet: Wallet,
});

const ServerRatio = z
  .object({ usedRatio: Amount, resetAt: ResetTime })
  .transform(({ usedRatio, resetAt }) => ({ used_ratio: usedRatio, reset_time: resetAt }))
  .nullish();

const ServerUsages = z.object({
  data: z.object({
    quota: z.object({
      usages: z.object({ limit5h: ServerRatio, limit7d: ServerRatio, monthTotal: ServerRatio }),
      // The CLI makes these hundredths of the unit, whatever the currency.
      extraUsage: orNull(z.object({ balanceCents: Amount, currency: Currency })),
    }),
  }),
});

const UNITS = new Map([
  ["TIME_UNIT_SECOND", SECOND],
  ["TIME_UNIT_MINUTE", MINUTE],
  ["TIME_UNIT_HOUR", HOUR],
  ["TIME_UNIT_DAY", DAY],
  ["TIME_UNIT_WEEK", 7 * DAY],
  ["TIME_UNIT_MONTH", 30 * DAY],
]);

/** The ratios stay at 0 on some accounts while the counts show a spent week, so the fuller binds. */
export function toScan(body: unknown, now: number): Scan {
  const { data, error, isPartial } = parseReply(Usages, body);
  if (!data) return unreadable("Kimi", error);

  const gauges = [
    fromRatio("session", data.usages?.limit_5h),
    fromRatio("weekly", data.usages?.limit_7d),
    fromRatio("monthly", data.usages?.limit_month_total),
    ...data.limits.map(({ window, detail }) => fromCount(windowOf(window), detail)),
    fromCount({ window: "weekly" }, data.usage),
  ];
  const overage = fromWallet(data.boosterWallet);
  return readingOf("Kimi", gauges, { readAt: now, isPartial, overage });
}

/** The CLI's server passes on the ratios alone. All at zero, they prove nothing. */
export function fromLocalServer(body: unknown, now: number): Scan {
  const { data, error, isPartial } = parseReply(ServerUsages, body);
  if (!data) return unreadable("Kimi", error);

  const { usages, extraUsage: extra } = data.data.quota;
  const gauges = [
    fromRatio("session", usages.limit5h),
    fromRatio("weekly", usages.limit7d),
    fromRatio("monthly", usages.monthTotal),
  ];
  if (!gauges.some((gauge) => gauge?.usedPercent)) return unreadable("Kimi");
  const overage = extra && toOverage(extra.balanceCents / 100, extra.currency);
  return readingOf("Kimi", gauges, { readAt: now, isPartial, overage });
}

function fromRatio(window: GaugeWindow, ratio: z.infer<typeof Ratio>): Gauge | null {
  if (!ratio) return null;
  const usedPercent = percentOf(ratio.used_ratio);
  return { window, pool: null, usedPercent, resetsAt: ratio.reset_time };
}

type Window = Pick<Gauge, "window" | "length">;

function fromCount(window: Window, count: z.infer<typeof Count>): Gauge | null {
  if (!count?.limit) return null;
  const { limit, used, remaining } = count;
  const spent = used ?? (remaining == null ? -1 : limit - remaining);
  if (spent < 0) return null;
  const resetsAt = count.resetTime ?? count.resetAt ?? count.reset_time ?? count.reset_at;
  return { ...window, pool: null, usedPercent: percentOf(spent, limit), resetsAt };
}

function windowOf(period: z.infer<typeof Period>): Window {
  return windowLasting(period && period.duration * (UNITS.get(period.timeUnit) ?? 0));
}

function fromWallet(wallet: z.infer<typeof Wallet>): Overage | null {
  if (!wallet) return null;
  const { balance, monthlyChargeLimit, monthlyUsed } = wallet;
  const left = balance.amountLeft && balance.amountLeft / WALLET_UNITS;
  return toOverage(left, monthlyChargeLimit?.currency ?? monthlyUsed?.currency);
}

function toOverage(balance: number | null, currency: string | null | undefined): Overage | null {
  return balance === 0 ? null : { unit: currency ?? "USD", spent: null, limit: null, balance };
}
