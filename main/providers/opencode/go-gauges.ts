import { z } from "zod";
import { type Gauge, isSameReset, type NamedWindow, WINDOW_LENGTH } from "#shared/quota/gauge.ts";
import { parseReply } from "../parse-reply.ts";
import type { Scan } from "../provider.ts";
import { unreadable } from "../replies.ts";
import { Amount, orNull, readingOf, ResetTime } from "../reply-parts.ts";

const Meter = z
  .object({
    status: orNull(z.string()),
    percent: orNull(Amount),
    resetsAt: ResetTime,
  })
  .transform(({ status, percent, resetsAt }) => ({
    percent: status === "rate-limited" ? 100 : percent,
    resetsAt,
  }))
  .pipe(z.object({ percent: z.number(), resetsAt: z.number().nullable() }))
  .nullish();
const GoReply = z.object({ usage: z.object({ rolling: Meter, weekly: Meter, monthly: Meter }) });

export function toScan(body: unknown, now: number): Scan {
  const { data, error, isPartial } = parseReply(GoReply, body);
  if (!data) return unreadable("OpenCode Go", error);

  const { rolling, weekly, monthly } = data.usage;
  const gauges = [
    toGauge("session", rolling, now),
    toGauge("weekly", weekly, now),
    toGauge("monthly", monthly, now),
  ];
  return readingOf("OpenCode Go", gauges, { readAt: now, isPartial });
}

function toGauge(window: NamedWindow, meter: z.infer<typeof Meter>, now: number): Gauge | null {
  if (!meter) return null;
  const { percent, resetsAt } = meter;
  // An idle session has not begun. Its reset is always five hours from now.
  const isIdle =
    window === "session" && percent === 0 && isSameReset(resetsAt, now + WINDOW_LENGTH.session);
  return {
    window,
    pool: null,
    usedPercent: percent,
    resetsAt: isIdle ? null : resetsAt,
  };
}
