import { sumBy } from "es-toolkit";
import { z } from "zod";
import type { Overage } from "#shared/quota/account.ts";
import { type Gauge, type GaugeWindow, windowLasting } from "#shared/quota/gauge.ts";
import { parseReply } from "../parse-reply.ts";
import type { Scan } from "../provider.ts";
import { unreadable } from "../replies.ts";
import {
  Amount,
  levelOfAllowance,
  orNull,
  readingOf,
  ResetTime,
  SignedAmount,
  spendInCents,
} from "../reply-parts.ts";

/** Zero comes as `{}`. */
const Cents = z.object({ val: Amount.default(0) }).transform(({ val }) => val);
// The ledger of prepaid credit may count it as a debt to the user.
const Balance = z.object({ val: SignedAmount.default(0) }).transform(({ val }) => Math.abs(val));
/** A cap or a balance that cannot be read may be above zero. */
const UNREAD = -1;

const Config = z.object({
  creditUsagePercent: Amount.nullish(),
  // Without one of its rows, the sum would be too low.
  productUsage: z.array(z.object({ usagePercent: Amount.default(0) })).catch([]),
  currentPeriod: orNull(z.object({ type: orNull(z.string()), start: ResetTime, end: ResetTime })),
  billingPeriodEnd: ResetTime,
  monthlyLimit: Cents.nullish(),
  used: Cents.nullish(),
  onDemandCap: Cents.nullish().catch(UNREAD),
  onDemandUsed: orNull(Cents.default(0)),
  prepaidBalance: Balance.nullish().catch(UNREAD),
});
type Config = z.infer<typeof Config>;

const Billing = z.object({ config: Config, subscription_tier: orNull(z.string()) });

const WINDOWS = new Map<string | null | undefined, GaugeWindow>([
  ["USAGE_PERIOD_TYPE_WEEKLY", "weekly"],
  ["USAGE_PERIOD_TYPE_MONTHLY", "monthly"],
]);

/** The billing reply, from the CLI or from the service. */
export function toScan(body: unknown, now: number): Scan {
  const { data, error, isPartial } = parseReply(Billing, body);
  if (!data) return unreadable("Grok", error);

  const { config, subscription_tier: plan } = data;
  const period = periodOf(config);
  const gauge = toGauge(config, period);
  // The percent is left out at zero, but also by plans that never send it, however much is spent.
  const isUnknown = !gauge && config.currentPeriod && now < (period.resetsAt ?? Infinity);
  return readingOf("Grok", [gauge], {
    readAt: now,
    plan,
    isPartial,
    overage: toOverage(config),
    ...(isUnknown && { unmeasured: period }),
  });
}

type Period = Omit<Gauge, "usedPercent">;

function periodOf({ currentPeriod, billingPeriodEnd }: Config): Period {
  const { type, start, end } = currentPeriod ?? {};
  const window = WINDOWS.get(type);
  return {
    ...(window ? { window } : windowLasting(start && end && end - start)),
    pool: null,
    resetsAt: end ?? billingPeriodEnd,
  };
}

function toGauge(config: Config, period: Period): Gauge | null {
  const { monthlyLimit, used, productUsage, billingPeriodEnd } = config;
  const ofProducts = sumBy(productUsage, ({ usagePercent }) => usagePercent);
  const usedPercent = config.creditUsagePercent ?? (ofProducts || null);
  if (usedPercent !== null) return { ...period, usedPercent };
  if (!monthlyLimit || used == null) return null;

  const level = levelOfAllowance({ unit: "USD", used: used / 100, limit: monthlyLimit / 100 });
  return { window: "monthly", pool: null, resetsAt: billingPeriodEnd ?? period.resetsAt, ...level };
}

function toOverage({ onDemandCap, onDemandUsed, prepaidBalance }: Config): Overage | null {
  if (onDemandCap === UNREAD || prepaidBalance === UNREAD) return spendInCents(null, null);
  if (onDemandCap) return spendInCents(onDemandUsed, onDemandCap);
  if (!prepaidBalance) return null;
  return { unit: "USD", spent: null, limit: null, balance: prepaidBalance / 100 };
}
