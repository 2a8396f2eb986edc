import { z } from "zod";
import type { Overage, Reading } from "#shared/quota/account.ts";
import { type Gauge, windowLasting } from "#shared/quota/gauge.ts";
import { MINUTE } from "#shared/time.ts";
import type { Scan } from "../provider.ts";
import {
  Amount,
  levelOfAllowance,
  orNull,
  readingOf,
  ResetTime,
  SignedAmount,
} from "../reply-parts.ts";
import { familyOf } from "./models.ts";

const Window = z
  .object({ usedPercent: Amount, windowDurationMins: orNull(Amount), resetsAt: ResetTime })
  .nullish();

/** What a workspace lets one member spend in a month. */
const MemberLimit = z.object({
  limit: orNull(z.union([Amount, z.literal("unlimited")])),
  used: orNull(Amount),
  remainingPercent: orNull(SignedAmount.pipe(z.number().max(100))),
  unit: z.enum(["credit", "usd"]).nullable().default("credit").catch(null),
  resetsAt: ResetTime,
});
type MemberLimit = z.infer<typeof MemberLimit>;

const Limit = z.object({
  limitName: z.string().nullish(),
  primary: Window,
  secondary: Window,
  credits: z
    .object({
      hasCredits: z.boolean().catch(true),
      unlimited: z.boolean().catch(false),
      balance: orNull(SignedAmount),
    })
    .nullish(),
  individualLimit: MemberLimit.nullish(),
  planType: orNull(z.string()),
  rateLimitReachedType: z.string().nullish(),
  spendControlReached: z.boolean().nullish(),
});
type Limit = z.infer<typeof Limit>;

export const CodexLimits = z.object({
  accountId: orNull(z.string()),
  ordinaryUsageAllowed: z.boolean().nullish(),
  rateLimits: Limit.nullish(),
  rateLimitsByLimitId: z.record(z.string(), Limit.nullable()).nullish(),
});

export function fromLimits(
  reply: z.infer<typeof CodexLimits>,
  about: Pick<Reading, "readAt" | "isPartial">,
): Scan {
  const { codex, ...others } = reply.rateLimitsByLimitId ?? {};
  const main = codex ?? reply.rateLimits;
  if (!main) return readingOf("Codex", [], about);

  // The reserve is extra room once the plan is spent, not a cap on any model.
  const perModel = Object.values(others).flatMap((limit) => {
    const name = limit?.limitName;
    if (!limit || !name || name === "gpt-reserve") return [];
    return gaugesOf(limit, familyOf(name) ?? name.toLowerCase());
  });

  // Beside windows, the member's limit caps what is spent past them. Alone, it is the plan.
  const windows = gaugesOf(main, null);
  const month = windows.length === 0 && main.individualLimit && monthOf(main.individualLimit);
  const own = month ? [month] : windows;
  const overage = month && !about.isPartial ? null : toOverage(main);
  return readingOf("Codex", [...own, ...perModel], {
    ...about,
    plan: main.planType?.replace("self_serve_", "").replaceAll("_", " ") ?? null,
    overage,
    refusal: refusalOf(main, reply.ordinaryUsageAllowed === false && !overage, own),
  });
}

function gaugesOf({ primary, secondary }: Limit, pool: string | null): Gauge[] {
  return [primary, secondary]
    .filter((window) => window != null)
    .map(({ usedPercent, windowDurationMins: minutes, resetsAt }) => ({
      // By length, never by slot: a plan with no session puts its week in `primary`.
      ...windowLasting(minutes && minutes * MINUTE),
      pool,
      usedPercent,
      resetsAt,
    }));
}

const UNITS = { credit: "credits", usd: "USD" };

function monthOf({ limit, used, remainingPercent, unit, resetsAt }: MemberLimit): Gauge | null {
  // With no cap the CLI still says that 100 % remains.
  if (limit === "unlimited" || (limit === null && remainingPercent === 100)) return null;

  const month = { window: "monthly", pool: null, resetsAt } as const;
  if (unit && used !== null && limit !== null)
    return { ...month, ...levelOfAllowance({ unit: UNITS[unit], used, limit }) };
  return remainingPercent === null ? null : { ...month, usedPercent: 100 - remainingPercent };
}

function toOverage({ credits, individualLimit: member }: Limit): Overage | null {
  const mayPay = credits ? credits.hasCredits || credits.unlimited : member;
  if (!mayPay) return null;
  if (member?.unit) {
    const limit = member.limit === "unlimited" ? null : member.limit;
    return { unit: UNITS[member.unit], spent: member.used, limit, balance: null };
  }
  const balance = credits?.unlimited ? null : (credits?.balance ?? null);
  return { unit: "credits", spent: null, limit: null, balance };
}

function refusalOf(main: Limit, isDisallowed: boolean, gauges: Gauge[]): string | null {
  if (main.spendControlReached) return "spend cap reached";

  const reason = main.rateLimitReachedType;
  if (reason && reason !== "rate_limit_reached") return reason.replaceAll("_", " ").slice(0, 80);
  const aGaugeSaysSo = gauges.some(({ usedPercent }) => usedPercent >= 100);
  return isDisallowed && !aGaugeSaysSo ? "usage limit reached" : null;
}
