import { z } from "zod";
import type { Gauge } from "#shared/quota/gauge.ts";
import type { Scan } from "../provider.ts";
import { failed, unreadable } from "../replies.ts";
import {
  Amount,
  EpochMilliseconds,
  IsoInstant,
  percentOf,
  readingOf,
  spendInCents,
} from "../reply-parts.ts";

const Percent = z.number().nonnegative().nullish();
const Cents = Amount.nullish();
const Percents = z.object({
  totalPercentUsed: Percent,
  autoPercentUsed: Percent,
  apiPercentUsed: Percent,
});

const PeriodUsage = z.object({
  enabled: z.boolean().nullish(),
  billingCycleEnd: EpochMilliseconds.nullish(),
  planUsage: Percents.extend({ totalSpend: Cents, limit: Cents }).nullish(),
  spendLimitUsage: z
    .object({
      individualLimit: Cents,
      individualUsed: Cents,
      pooledLimit: Cents,
      pooledUsed: Cents,
    })
    .nullish()
    .catch(null),
  autoBucketModels: z.array(z.string().toLowerCase()).max(500).catch([]),
});

const Allowance = z.object({ enabled: z.boolean().nullish(), used: Cents, limit: Cents });

const Summary = z.object({
  billingCycleEnd: IsoInstant.nullish(),
  membershipType: z.string().nullish().catch(null),
  individualUsage: z
    .object({
      plan: Percents.nullish(),
      overall: Allowance.nullish(),
      onDemand: Allowance.nullish(),
    })
    .nullish(),
  teamUsage: z.object({ pooled: Allowance.nullish(), onDemand: Allowance.nullish() }).nullish(),
});

const Requests = z.object({ "gpt-4": z.object({ numRequests: Amount, maxRequestUsage: Amount }) });

export function toScan(body: unknown, now: number): Scan {
  const { data, error } = PeriodUsage.safeParse(body);
  if (!data) return unreadable("Cursor", error);
  if (data.enabled === false)
    return failed("signed-out", "This Cursor account has no subscription.");

  const { planUsage: plan, spendLimitUsage: spend } = data;
  // Spend is only a last resort: bonus usage takes it far past the limit.
  const totalPercentUsed = plan?.totalPercentUsed ?? share(plan?.totalSpend, plan?.limit);
  const [spent, cap] = spend?.individualLimit
    ? [spend.individualUsed, spend.individualLimit]
    : [spend?.pooledUsed, spend?.pooledLimit];
  return readingOf("Cursor", toGauges({ ...plan, totalPercentUsed }, data.billingCycleEnd), {
    readAt: now,
    overage: cap || spent ? spendInCents(spent ?? 0, cap || null) : null,
    modelsByPool: { auto: data.autoBucketModels },
  });
}

/** The dashboard's summary, for team and enterprise plans. */
export function fromSummary(body: unknown, now: number): Scan {
  const { data, error } = Summary.safeParse(body);
  if (!data) return unreadable("Cursor", error);

  const { plan, overall, onDemand } = data.individualUsage ?? {};
  const { pooled, onDemand: teamOnDemand } = data.teamUsage ?? {};
  const totalPercentUsed =
    plan?.totalPercentUsed ??
    share(overall?.used, overall?.limit) ??
    share(pooled?.used, pooled?.limit);
  const paid = [onDemand, teamOnDemand].find((allowance) => allowance?.enabled);
  return readingOf("Cursor", toGauges({ ...plan, totalPercentUsed }, data.billingCycleEnd), {
    readAt: now,
    plan: data.membershipType ?? null,
    overage: paid ? spendInCents(paid.used ?? 0, paid.limit ?? null) : null,
  });
}

/** The older plans that count requests. */
export function fromRequestCount(body: unknown, now: number): Scan {
  const counts = Requests.safeParse(body).data?.["gpt-4"];
  const totalPercentUsed = share(counts?.numRequests, counts?.maxRequestUsage);
  return readingOf("Cursor", toGauges({ totalPercentUsed }, null), { readAt: now });
}

function toGauges(
  percents: z.infer<typeof Percents>,
  cycleEnd: number | null | undefined,
): (Gauge | null)[] {
  const { totalPercentUsed: included, autoPercentUsed: auto, apiPercentUsed: api } = percents;
  return Object.entries({ included, auto, api }).map(([pool, percent]) =>
    percent == null
      ? null
      : {
          window: "monthly",
          pool,
          usedPercent: Math.min(percent, 100),
          resetsAt: cycleEnd ?? null,
        },
  );
}

function share(used: number | null | undefined, limit: number | null | undefined): number | null {
  return used != null && limit ? percentOf(used, limit) : null;
}
