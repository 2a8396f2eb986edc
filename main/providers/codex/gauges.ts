import { z } from "zod";
import type { Overage, Reading } from "#shared/quota/account.ts";
import { type Gauge, windowOfLength, withoutLesserTwins } from "#shared/quota/gauge.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import { familyOf } from "./models.ts";

const Window = z
  .object({
    usedPercent: z.number().nonnegative(),
    windowDurationMins: z.number().nullish(),
    resetsAt: z.number().positive().max(1e11).nullish(),
  })
  .nullish();

const Limit = z.object({
  limitId: z.string().nullish(),
  limitName: z.string().nullish(),
  primary: Window,
  secondary: Window,
  credits: z
    .object({
      hasCredits: z.boolean(),
      unlimited: z.boolean(),
      balance: z.coerce.number().nullish().catch(null),
    })
    .nullish(),
  planType: z.string().nullish(),
  rateLimitReachedType: z.string().nullish(),
  spendControlReached: z.boolean().nullish(),
});
type Limit = z.infer<typeof Limit>;

export const CodexLimits = z.object({
  accountId: z.string().nullish(),
  ordinaryUsageAllowed: z.boolean().nullish(),
  rateLimits: Limit,
  rateLimitsByLimitId: z.record(z.string(), Limit.nullable().catch(null)).nullish(),
});

export function toReading(reply: z.infer<typeof CodexLimits>, readAt: number): Reading {
  const { codex, ...others } = reply.rateLimitsByLimitId ?? {};
  const main = codex ?? reply.rateLimits;
  const own = gaugesOf(main, null);
  // The reserve is extra room once the plan is spent, not a cap on any model.
  const perModel = Object.values(others).flatMap((limit) => {
    const name = limit?.limitName;
    if (!limit || !name || name === "gpt-reserve") return [];
    return gaugesOf(limit, familyOf(name) ?? name.toLowerCase());
  });

  const overage = toOverage(main);
  return {
    readAt,
    gauges: withoutLesserTwins([...own, ...perModel]),
    plan: main.planType ?? null,
    overage,
    refusal: refusalOf(main, reply.ordinaryUsageAllowed === false && !overage, own),
  };
}

function gaugesOf({ primary, secondary }: Limit, pool: string | null): Gauge[] {
  return [primary, secondary]
    .filter((window) => window != null)
    .map(({ usedPercent, windowDurationMins: minutes, resetsAt }) => ({
      // By length, never by slot: a plan with no session puts its week in `primary`.
      window: minutes ? windowOfLength(minutes * MINUTE) : "other",
      pool,
      usedPercent: Math.min(usedPercent, 100),
      resetsAt: resetsAt ? Math.round(resetsAt * SECOND) : null,
    }));
}

function toOverage({ credits }: Limit): Overage | null {
  if (!credits?.hasCredits && !credits?.unlimited) return null;
  return {
    unit: "credits",
    spent: null,
    limit: null,
    balance: credits.unlimited ? null : (credits.balance ?? null),
  };
}

function refusalOf(main: Limit, isDisallowed: boolean, gauges: Gauge[]): string | null {
  if (main.spendControlReached) return "spend cap reached";

  const reason = main.rateLimitReachedType;
  if (reason && reason !== "rate_limit_reached") return reason.replaceAll("_", " ").slice(0, 80);
  const aGaugeSaysSo = gauges.some(({ usedPercent }) => usedPercent >= 100);
  return isDisallowed && !aGaugeSaysSo ? "usage limit reached" : null;
}
