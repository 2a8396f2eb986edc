import { z } from "zod";
import type { Overage } from "#shared/quota/account.ts";
import type { Gauge, GaugeWindow } from "#shared/quota/gauge.ts";
import type { Scan } from "../provider.ts";
import { unreadable } from "../replies.ts";
import { Amount, IsoInstant, percentOf, readingOf, spendInCents } from "../reply-parts.ts";

/** Zero comes as `{}`. */
const Cents = z.object({ val: Amount.default(0) }).transform(({ val }) => val);
// The ledger of prepaid credit may count it as a debt to the user.
const Balance = z.object({ val: z.coerce.number() }).transform(({ val }) => Math.abs(val));

const Config = z.object({
  creditUsagePercent: z.number().nonnegative().optional(),
  currentPeriod: z
    .object({
      type: z.string().optional(),
      start: IsoInstant.optional(),
      end: IsoInstant.optional(),
    })
    .nullish(),
  billingPeriodEnd: IsoInstant.nullish(),
  monthlyLimit: Cents.nullish(),
  used: Cents.nullish(),
  onDemandCap: Cents.catch(0),
  onDemandUsed: Cents.catch(0),
  prepaidBalance: Balance.catch(0),
});
type Config = z.infer<typeof Config>;

const Billing = z.object({ config: Config, subscription_tier: z.string().nullish().catch(null) });

const WINDOWS = new Map<string | undefined, GaugeWindow>([
  ["USAGE_PERIOD_TYPE_WEEKLY", "weekly"],
  ["USAGE_PERIOD_TYPE_MONTHLY", "monthly"],
]);

/** The billing reply, from the CLI or from the service. */
export function toScan(body: unknown, now: number): Scan {
  const { data, error } = Billing.safeParse(body);
  if (!data) return unreadable("Grok", error);

  return readingOf("Grok", [toGauge(data.config, now)], {
    readAt: now,
    plan: data.subscription_tier ?? null,
    overage: toOverage(data.config),
  });
}

function toGauge(config: Config, now: number): Gauge | null {
  const { creditUsagePercent: percent, currentPeriod: period, monthlyLimit, used } = config;
  const gauge = {
    window: WINDOWS.get(period?.type) ?? "other",
    pool: null,
    resetsAt: period?.end ?? config.billingPeriodEnd ?? null,
  };

  if (percent !== undefined) return { ...gauge, usedPercent: Math.min(percent, 100) };
  if (monthlyLimit) {
    return used == null
      ? null
      : { ...gauge, window: "monthly", usedPercent: percentOf(used, monthlyLimit) };
  }
  // The percent is left out at zero. Only a period that is under way vouches for that.
  const isUnderWay = (period?.start ?? Infinity) <= now && now < (period?.end ?? 0);
  return isUnderWay ? { ...gauge, usedPercent: 0 } : null;
}

function toOverage({ onDemandCap, onDemandUsed, prepaidBalance }: Config): Overage | null {
  if (onDemandCap > 0) return spendInCents(onDemandUsed, onDemandCap);
  if (prepaidBalance === 0) return null;
  return { unit: "USD", spent: null, limit: null, balance: prepaidBalance / 100 };
}
