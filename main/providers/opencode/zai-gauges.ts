import { z } from "zod";
import type { Gauge, GaugeWindow } from "#shared/quota/gauge.ts";
import type { Scan } from "../provider.ts";
import { failed, unreadable } from "../replies.ts";
import { EpochMilliseconds, readingOf } from "../reply-parts.ts";

const Limit = z.object({
  type: z.string(),
  unit: z.number().nullish(),
  number: z.number().nullish(),
  percentage: z.number().nonnegative().nullish(),
  nextResetTime: EpochMilliseconds.nullish(),
});

const Refusal = z.object({
  success: z.literal(false),
  code: z.number(),
  msg: z.string().catch(""),
});
const ZaiReply = z.object({
  data: z.object({ limits: z.array(Limit), level: z.string().nullish().catch(null) }),
});

/** `TIME_LIMIT` counts calls of web tools, and holds back no model. */
const GAUGE_TYPES = ["CREDIT_LIMIT", "TOKENS_LIMIT"];

/** By number and unit. What the other units mean is not known. */
const WINDOWS = new Map<string, GaugeWindow>([
  ["5×3", "session"],
  ["1×6", "weekly"],
]);

export function toScan(body: unknown, now: number): Scan {
  const refusal = Refusal.safeParse(body).data;
  if (refusal) return failureOf(refusal);

  const { data: reply, error } = ZaiReply.safeParse(body);
  if (!reply) return unreadable("Z.AI", error);
  return readingOf("Z.AI", reply.data.limits.map(toGauge), {
    readAt: now,
    plan: reply.data.level ?? null,
  });
}

function toGauge({
  type,
  unit,
  number,
  percentage,
  nextResetTime,
}: z.infer<typeof Limit>): Gauge | null {
  if (!GAUGE_TYPES.includes(type) || percentage == null) return null;
  return {
    window: WINDOWS.get(`${number}×${unit}`) ?? "other",
    pool: null,
    usedPercent: Math.min(percentage, 100),
    resetsAt: nextResetTime ?? null,
  };
}

/** Z.AI's errors come with the status 200. */
function failureOf({ code, msg }: z.infer<typeof Refusal>): Scan {
  if (code === 401 || code === 1001)
    return failed("signed-out", "Z.AI refused this sign-in. Sign in again.");
  if (code === 429) return failed("throttled", "Z.AI asks us to read its usage less often.");
  if (/coding plan/i.test(msg)) return failed("signed-out", "This Z.AI key has no Coding Plan.");
  return failed("unreachable", `Z.AI's usage service answered with the code ${code}.`);
}
