import { z } from "zod";
import type { Overage } from "#shared/quota/account.ts";
import {
  type Gauge,
  isSameGauge,
  type NamedWindow,
  withoutLesserTwins,
} from "#shared/quota/gauge.ts";

const Percent = z.number().nonnegative().nullish();
const Reset = z.iso.datetime({ offset: true }).nullish();
const Meter = z.object({ utilization: Percent, resets_at: Reset }).nullish();

const KnownLimit = z.object({
  kind: z.enum(["session", "weekly_all", "weekly_scoped"]),
  percent: Percent,
  resets_at: Reset,
  scope: z.object({ model: z.object({ display_name: z.string() }).nullish() }).nullish(),
});
// New kinds are expected and pass by. A known kind that is damaged must not.
const OtherLimit = z
  .object({ kind: z.string().refine((kind) => !KnownLimit.shape.kind.safeParse(kind).success) })
  .transform(() => null);

export const ClaudeUsage = z.object({
  five_hour: Meter,
  seven_day: Meter,
  seven_day_opus: Meter,
  seven_day_sonnet: Meter,
  limits: z.array(z.union([KnownLimit, OtherLimit])).nullish(),
  extra_usage: z
    .object({
      is_enabled: z.boolean(),
      monthly_limit: z.number().nullish(),
      used_credits: z.number().nullish(),
      currency: z
        .string()
        .regex(/^[a-z]{3}$/i)
        .nullish()
        .catch(null),
    })
    .nullish(),
});
export type ClaudeUsage = z.infer<typeof ClaudeUsage>;

export function toGauges(usage: ClaudeUsage): Gauge[] {
  const own = [
    toGauge("session", null, usage.five_hour),
    toGauge("weekly", null, usage.seven_day),
  ].filter((gauge) => gauge !== null);
  const others = [
    ...(usage.limits ?? []).map((limit) => limit && fromLimit(limit)),
    toGauge("weekly", "opus", usage.seven_day_opus),
    toGauge("weekly", "sonnet", usage.seven_day_sonnet),
  ].filter((gauge) => gauge !== null);

  // `limits[]` repeats the account's own gauges, perhaps rounded, so the first form stands.
  const unseen = others.filter((gauge) => !own.some((other) => isSameGauge(gauge, other)));
  return [...own, ...withoutLesserTwins(unseen)];
}

export function toOverage({ extra_usage: extra }: ClaudeUsage): Overage | null {
  if (!extra?.is_enabled) return null;
  const fromCents = (cents: number | null | undefined): number | null =>
    cents == null ? null : cents / 100;
  return {
    unit: extra.currency?.toUpperCase() ?? "USD",
    spent: fromCents(extra.used_credits),
    limit: fromCents(extra.monthly_limit),
    balance: null,
  };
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
  const resetsAt = meter.resets_at ? Date.parse(meter.resets_at) : null;
  return { window, pool, usedPercent: Math.min(meter.utilization, 100), resetsAt };
}
