import { z } from "zod";
import type { Overage, Reading } from "#shared/quota/account.ts";
import { type Gauge, isSameGauge, type NamedWindow } from "#shared/quota/gauge.ts";
import type { Scan } from "../provider.ts";
import {
  Amount,
  Currency,
  inWholeUnits,
  levelOfAllowance,
  orNull,
  readingOf,
  ResetTime,
  rowsOf,
} from "../reply-parts.ts";

const Meter = z.object({ utilization: Amount.nullish(), resets_at: ResetTime }).nullish();

const KnownLimit = z.object({
  kind: z.enum(["session", "weekly_all", "weekly_scoped"]),
  percent: Amount.nullish(),
  resets_at: ResetTime,
  scope: z.object({ model: z.object({ display_name: z.string() }).nullish() }).nullish(),
});
// New kinds are expected and pass by. A known kind that is damaged makes the reading partial.
const OtherLimit = z
  .object({ kind: z.string().refine((kind) => !KnownLimit.shape.kind.safeParse(kind).success) })
  .transform(() => null);

const Decimals = orNull(Amount.pipe(z.int().max(6)));
const Money = orNull(z.object({ amount_minor: Amount, currency: Currency, exponent: Decimals }));
/** A switch for paid use that cannot be read may be on. */
const IsOn = z.boolean().nullish().catch(true);

export const ClaudeUsage = z.object({
  five_hour: Meter,
  seven_day: Meter,
  seven_day_opus: Meter,
  seven_day_sonnet: Meter,
  limits: rowsOf(z.union([KnownLimit, OtherLimit])),
  extra_usage: z
    .object({
      is_enabled: IsOn,
      monthly_limit: orNull(Amount),
      used_credits: orNull(Amount),
      utilization: orNull(Amount),
      currency: Currency,
      decimal_places: Decimals,
      disabled_reason: orNull(z.string()),
    })
    .nullish(),
  /** The same money in a newer form. */
  spend: orNull(z.object({ enabled: IsOn, used: Money, limit: Money })),
});
type ClaudeUsage = z.infer<typeof ClaudeUsage>;

/** These always have windows, so what they spend is past the plan even when no window is shown. */
const PERSONAL_PLANS = new Set<string | null>(["pro", "max"]);

export function fromUsage(
  usage: ClaudeUsage,
  about: Pick<Reading, "readAt" | "plan" | "isPartial">,
): Scan {
  const windows = windowsIn(usage);
  const money = moneyIn(usage);
  const isOn = usage.extra_usage?.is_enabled ?? usage.spend?.enabled;
  const overage = isOn ? money : null;
  if (about.isPartial || windows.some(({ pool }) => pool === null))
    return readingOf("Claude", windows, { ...about, overage });

  const month = monthOf(money, usage.extra_usage?.utilization ?? null, about.readAt);
  if (PERSONAL_PLANS.has(about.plan))
    return readingOf("Claude", [overage && month, ...windows], {
      ...about,
      overage,
      isPartial: true,
    });

  // An Enterprise seat that is billed by use. Its switch goes off when the allowance is spent.
  const isSpent = month !== null && month.usedPercent >= 100;
  const isCutOff = !isOn && !isSpent && usage.extra_usage?.disabled_reason;
  return readingOf("Claude", [isOn || isSpent ? month : null, ...windows], {
    ...about,
    overage: month ? null : overage,
    refusal: isCutOff ? "spending is switched off for this seat" : null,
  });
}

function windowsIn(usage: ClaudeUsage): Gauge[] {
  const own = [
    toGauge("session", null, usage.five_hour),
    toGauge("weekly", null, usage.seven_day),
  ].filter((gauge) => gauge !== null);
  const others = [
    ...usage.limits.map(fromLimit),
    toGauge("weekly", "opus", usage.seven_day_opus),
    toGauge("weekly", "sonnet", usage.seven_day_sonnet),
  ].filter((gauge) => gauge !== null);

  // `limits[]` repeats the account's own gauges, perhaps rounded, so the first form stands.
  return [...own, ...others.filter((gauge) => !own.some((other) => isSameGauge(gauge, other)))];
}

function moneyIn({ extra_usage: extra, spend }: ClaudeUsage): Overage {
  const unit = extra?.currency ?? spend?.used?.currency ?? "USD";
  const amount = (older?: number | null, newer?: z.infer<typeof Money>): number | null => {
    const minor = older ?? newer?.amount_minor;
    return minor === undefined
      ? null
      : inWholeUnits(minor, unit, extra?.decimal_places ?? newer?.exponent);
  };
  return {
    unit,
    spent: amount(extra?.used_credits, spend?.used),
    limit: amount(extra?.monthly_limit, spend?.limit),
    balance: null,
  };
}

function monthOf(
  { unit, spent: used, limit }: Overage,
  percent: number | null,
  readAt: number,
): Gauge | null {
  // The reply names no reset. The CLI itself shows the first of the next month.
  const today = new Date(readAt);
  const resetsAt = Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + 1);
  return used === null || limit === null
    ? toGauge("monthly", null, { utilization: percent, resets_at: resetsAt })
    : { window: "monthly", pool: null, resetsAt, ...levelOfAllowance({ unit, used, limit }) };
}

function fromLimit({ kind, percent, resets_at, scope }: z.infer<typeof KnownLimit>): Gauge | null {
  const meter = { utilization: percent, resets_at };
  if (kind !== "weekly_scoped")
    return toGauge(kind === "session" ? "session" : "weekly", null, meter);

  const name = scope?.model?.display_name.toLowerCase();
  if (name === "all models") return toGauge("weekly", null, meter);
  const family = name?.replace(/^claude\s*/, "").match(/[a-z]+/)?.[0];
  return family ? toGauge("weekly", family, meter) : null;
}

function toGauge(
  window: NamedWindow,
  pool: string | null,
  meter: z.infer<typeof Meter>,
): Gauge | null {
  if (meter?.utilization == null) return null;
  return { window, pool, usedPercent: meter.utilization, resetsAt: meter.resets_at };
}
