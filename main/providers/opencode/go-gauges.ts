import { z } from "zod";
import { type Gauge, isSameReset, type NamedWindow, WINDOW_LENGTH } from "#shared/quota/gauge.ts";
import type { Scan } from "../provider.ts";
import { unreadable } from "../replies.ts";
import { IsoInstant, readingOf } from "../reply-parts.ts";

const Meter = z
  .object({
    status: z.string().nullish(),
    percent: z.number().nonnegative(),
    resetsAt: IsoInstant.nullish(),
  })
  .nullish();
const GoReply = z.object({ usage: z.object({ rolling: Meter, weekly: Meter, monthly: Meter }) });

export function toScan(body: unknown, now: number): Scan {
  const { data, error } = GoReply.safeParse(body);
  if (!data) return unreadable("OpenCode Go", error);

  const { rolling, weekly, monthly } = data.usage;
  const gauges = [
    toGauge("session", rolling, now),
    toGauge("weekly", weekly, now),
    toGauge("monthly", monthly, now),
  ];
  return readingOf("OpenCode Go", gauges, { readAt: now });
}

function toGauge(window: NamedWindow, meter: z.infer<typeof Meter>, now: number): Gauge | null {
  if (!meter) return null;
  const { status, percent, resetsAt = null } = meter;
  // An idle session has not begun. Its reset is always five hours from now.
  const isIdle =
    window === "session" && percent === 0 && isSameReset(resetsAt, now + WINDOW_LENGTH.session);
  return {
    window,
    pool: null,
    usedPercent: status === "rate-limited" ? 100 : Math.min(percent, 100),
    resetsAt: isIdle ? null : resetsAt,
  };
}
