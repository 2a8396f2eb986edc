import { z } from "zod";
import { type Gauge, windowLasting } from "#shared/quota/gauge.ts";
import { DAY, HOUR } from "#shared/time.ts";
import { parseReply } from "../parse-reply.ts";
import type { Scan } from "../provider.ts";
import { failed, unreadable } from "../replies.ts";
import { Amount, orNull, readingOf, ResetTime, rowsOf } from "../reply-parts.ts";

const Limit = z.object({
  type: z.string(),
  unit: orNull(Amount),
  number: orNull(Amount),
  percentage: Amount.nullish(),
  nextResetTime: ResetTime,
});

const Refusal = z.object({
  success: z.literal(false),
  code: Amount,
  msg: z.string().catch(""),
});
const ZaiReply = z.object({
  data: z.object({ limits: rowsOf(Limit), level: orNull(z.string()) }),
});

/** `TIME_LIMIT` counts calls of web tools, and holds back no model. */
const GAUGE_TYPES = ["CREDIT_LIMIT", "TOKENS_LIMIT"];

/** What the other units mean is not known. */
const UNITS = new Map<number | null, number>([
  [3, HOUR],
  [6, 7 * DAY],
]);

export function toScan(body: unknown, now: number): Scan {
  const refusal = Refusal.safeParse(body).data;
  if (refusal) return failureOf(refusal);

  const { data: reply, error, isPartial } = parseReply(ZaiReply, body);
  if (!reply) return unreadable("Z.AI", error);
  return readingOf("Z.AI", reply.data.limits.map(toGauge), {
    readAt: now,
    isPartial,
    plan: reply.data.level,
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
    ...windowLasting((number ?? 0) * (UNITS.get(unit) ?? 0)),
    pool: null,
    usedPercent: percentage,
    resetsAt: nextResetTime,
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
