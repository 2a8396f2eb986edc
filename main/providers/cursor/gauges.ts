import { z } from "zod";
import type { Overage, Reading } from "#shared/quota/account.ts";
import { type Gauge, isSameGauge } from "#shared/quota/gauge.ts";
import { parseReply } from "../parse-reply.ts";
import type { Scan } from "../provider.ts";
import { failed, unreadable } from "../replies.ts";
import {
  Amount,
  levelOfAllowance,
  orNull,
  readingOf,
  ResetTime,
  SignedAmount,
  spendInCents,
} from "../reply-parts.ts";

const Cents = orNull(Amount);
const Remaining = orNull(SignedAmount);
const Percents = z.object({
  totalPercentUsed: Amount.nullish(),
  autoPercentUsed: Amount.nullish(),
  apiPercentUsed: Amount.nullish(),
});
const Purse = z.object({
  enabled: z.boolean().nullish().catch(true),
  used: Cents,
  limit: Cents,
  remaining: Remaining,
});
type Purse = Partial<z.infer<typeof Purse>>;

const OnDemand = z.object({
  limitType: orNull(z.string()),
  totalSpend: Cents,
  individualLimit: Cents,
  individualUsed: Cents,
  individualRemaining: Remaining,
  pooledLimit: Cents,
  pooledUsed: Cents,
  pooledRemaining: Remaining,
});

const PeriodUsage = z.object({
  enabled: orNull(z.boolean()),
  billingCycleEnd: ResetTime,
  planUsage: Percents.extend({ totalSpend: Cents, limit: Cents, remaining: Remaining }).nullish(),
  spendLimitUsage: OnDemand.nullish(),
  autoBucketModels: z.array(z.string().toLowerCase()).max(500).catch([]),
});

const Summary = z.object({
  billingCycleEnd: ResetTime,
  membershipType: orNull(z.string()),
  individualUsage: z
    .object({
      plan: Percents.extend(Purse.shape).nullish(),
      overall: Purse.nullish(),
      onDemand: Purse.nullish(),
    })
    .nullish(),
  teamUsage: z.object({ pooled: Purse.nullish(), onDemand: Purse.nullish() }).nullish(),
});

const Requests = z.object({
  "gpt-4": z.object({ numRequests: Amount, maxRequestUsage: Amount.pipe(z.number().positive()) }),
  startOfMonth: ResetTime,
});

type Level = Pick<Gauge, "usedPercent" | "allowance">;

export function toScan(body: unknown, now: number): Scan {
  const { data, error, isPartial } = parseReply(PeriodUsage, body);
  if (!data) return unreadable("Cursor", error);
  if (data.enabled === false)
    return failed("signed-out", "This Cursor account has no subscription.");

  const { planUsage: plan, spendLimitUsage: onDemand } = data;
  const isTeam = onDemand?.limitType === "team" || Boolean(onDemand?.pooledLimit);
  const hasPools = Boolean(plan?.autoPercentUsed || plan?.apiPercentUsed);
  // A team seat with model groups still shows the allowance in dollars that they replaced.
  const dollars = isTeam && hasPools ? null : levelOf({ ...plan, used: plan?.totalSpend });
  // With no allowance of its own, a team seat has zeros here whatever it has used.
  const gauges = isTeam && !plan?.limit && areAllZero(plan) ? [] : levelsOf(plan, dollars);
  return readingOf("Cursor", toGauges(gauges, data.billingCycleEnd), {
    readAt: now,
    isPartial,
    overage: onDemand ? toOverage(onDemand) : null,
    modelsByPool: { auto: data.autoBucketModels },
  });
}

/** The dashboard's summary, for team and enterprise plans. */
export function fromSummary(body: unknown, now: number): Scan {
  const { data, error, isPartial } = parseReply(Summary, body);
  if (!data) return unreadable("Cursor", error);

  const { plan, overall, onDemand } = data.individualUsage ?? {};
  const { pooled, onDemand: teamOnDemand } = data.teamUsage ?? {};
  const dollars = levelOf(plan) ?? levelOf(overall) ?? levelOf(pooled);
  const levels = levelsOf(plan?.enabled === false ? null : plan, dollars);

  const enabled = [onDemand, teamOnDemand].filter((purse) => purse?.enabled);
  // A member's own entry can be an empty placeholder beside the team's.
  const paid = enabled.find((purse) => purse?.limit || purse?.used) ?? enabled[0];
  // With no cap on it, all that a member uses is billed.
  const billed = paid ?? (levels.length === 0 && overall?.enabled ? overall : null);
  return readingOf("Cursor", toGauges(levels, data.billingCycleEnd), {
    readAt: now,
    isPartial,
    plan: data.membershipType,
    overage: billed ? spendInCents(usedOf(billed), billed.limit || null) : null,
  });
}

/** The older plans that count requests. */
export function fromRequestCount(body: unknown, now: number): Scan {
  const { data, error } = Requests.safeParse(body);
  if (!data) return unreadable("Cursor", error);

  const { numRequests: used, maxRequestUsage: limit } = data["gpt-4"];
  const level = levelOfAllowance({ unit: "requests", used, limit });
  const resetsAt = data.startOfMonth && aMonthAfter(data.startOfMonth);
  return readingOf("Cursor", toGauges([["included", level]], resetsAt), { readAt: now });
}

/** Each of a team seat's replies tells a part. Where two have one gauge, the later stands. */
export function combined(earlier: Reading, later: Reading): Reading {
  const gauges = later.gauges.map((gauge) => ({
    ...gauge,
    resetsAt: earlier.gauges[0]?.resetsAt ?? gauge.resetsAt,
  }));
  const rest = earlier.gauges.filter((gauge) => !gauges.some((other) => isSameGauge(gauge, other)));
  return {
    ...earlier,
    ...later,
    gauges: [...gauges, ...rest],
    plan: later.plan ?? earlier.plan,
    overage: later.overage ?? earlier.overage,
  };
}

type Percents = z.infer<typeof Percents> | null | undefined;

function areAllZero(plan: Percents): boolean {
  return !plan?.totalPercentUsed && !plan?.autoPercentUsed && !plan?.apiPercentUsed;
}

/** Dollars are only a last resort: bonus usage takes them far past the limit. */
function levelsOf(plan: Percents, dollars: Level | null): [pool: string, Level][] {
  // A plan that is metered in dollars leaves its percents at zero.
  if (dollars?.usedPercent && areAllZero(plan)) return [["included", dollars]];

  const { totalPercentUsed: included, autoPercentUsed: auto, apiPercentUsed: api } = plan ?? {};
  return Object.entries({ included, auto, api }).flatMap(([pool, usedPercent]) => {
    const level = usedPercent == null ? pool === "included" && dollars : { usedPercent };
    return level ? [[pool, level]] : [];
  });
}

function toGauges(levels: [pool: string, Level][], resetsAt: number | null): Gauge[] {
  return levels.map(([pool, level]) => ({ window: "monthly", pool, resetsAt, ...level }));
}

/** `used` can be left out, or stay at zero, while `remaining` falls. */
function usedOf({ used, limit, remaining }: Purse): number | null {
  return !used && limit && remaining != null ? Math.max(limit - remaining, 0) : (used ?? null);
}

function levelOf(purse: Purse | null | undefined): Level | null {
  const used = purse ? usedOf(purse) : null;
  if (used === null || !purse?.limit || purse.enabled === false) return null;
  return levelOfAllowance({ unit: "USD", used: used / 100, limit: purse.limit / 100 });
}

function toOverage(spend: z.infer<typeof OnDemand>): Overage | null {
  const capped = [
    {
      used: spend.individualUsed,
      limit: spend.individualLimit,
      remaining: spend.individualRemaining,
    },
    { used: spend.pooledUsed, limit: spend.pooledLimit, remaining: spend.pooledRemaining },
  ].find(({ limit }) => limit);
  if (capped) return spendInCents(usedOf(capped) ?? spend.totalSpend, capped.limit);

  const spent = spend.individualUsed || spend.pooledUsed || spend.totalSpend;
  return spent ? spendInCents(spent, null) : null;
}

/** From 31 January, the last day of February. */
function aMonthAfter(start: number): number {
  const end = new Date(start);
  end.setUTCMonth(end.getUTCMonth() + 1);
  if (end.getUTCDate() !== new Date(start).getUTCDate()) end.setUTCDate(0);
  return end.getTime();
}
