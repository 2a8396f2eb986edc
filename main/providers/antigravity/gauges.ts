import { round } from "es-toolkit";
import { z } from "zod";
import { type Gauge, WINDOW_LENGTH, windowLasting } from "#shared/quota/gauge.ts";
import { DAY, HOUR, MINUTE } from "#shared/time.ts";
import { parseReply } from "../parse-reply.ts";
import type { FailedScan, Scan } from "../provider.ts";
import { failed, unreadable } from "../replies.ts";
import { Amount, orNull, readingOf, ResetTime, rowsOf } from "../reply-parts.ts";
import { STANDING_POOLS, wordsOf } from "./models.ts";

const Bucket = z.object({
  id: z.string().min(1).max(80),
  window: orNull(z.string()),
  remaining_fraction: Amount.pipe(z.number().max(1)).nullish(),
  reset_time: ResetTime,
  disabled: z.boolean().nullable().default(false).catch(null),
});
type Bucket = z.infer<typeof Bucket>;

const Outcome = z.object({
  status: z.string(),
  error: z.string().catch(""),
  command: z.unknown().optional(),
});

const UsageCommand = z.object({
  name: z.literal("usage"),
  data: z.object({
    groups: rowsOf(z.object({ name: z.string().max(80).catch(""), buckets: rowsOf(Bucket) })),
  }),
});

const LENGTHS = new Map(Object.entries({ ...WINDOW_LENGTH, m: MINUTE, h: HOUR, d: DAY }));

const SIGN_IN_TROUBLE = /authenticat|sign[- ]?in|log[- ]?in/i;

// Each further run would open a sign-in page, or spend quota. Only the user starts the next.
export const SIGNED_OUT: FailedScan = {
  ...failed("signed-out", "Antigravity is signed out. Run `agy` to sign in, then refresh."),
  retryAfter: Infinity,
};
const MODEL_ANSWERED: FailedScan = {
  ...failed(
    "unreadable",
    "`agy` gave /usage to the model, so polling has stopped. Update it, then refresh.",
  ),
  retryAfter: Infinity,
};

export function toScan(body: unknown, now: number): Scan {
  const outcome = Outcome.safeParse(body).data;
  if (!outcome) return unreadable("Antigravity");
  if (outcome.status !== "SUCCESS") {
    return SIGN_IN_TROUBLE.test(outcome.error)
      ? SIGNED_OUT
      : failed("unreachable", "Antigravity could not read its usage.");
  }
  if (outcome.command == null) return MODEL_ANSWERED;

  const { data: command, error, isPartial } = parseReply(UsageCommand, outcome.command);
  if (!command) return unreadable("Antigravity", error);
  const gauges = command.data.groups.flatMap(({ name, buckets }) =>
    buckets.map((bucket) => toGauge(bucket, poolOf(bucket, name))),
  );
  return readingOf("Antigravity", gauges, { readAt: now, isPartial });
}

function toGauge(bucket: Bucket, pool: string): Gauge | null {
  const { remaining_fraction: remaining, reset_time: resetsAt } = bucket;
  // A bucket that does not apply can say that all of it remains.
  if (remaining == null || bucket.disabled || (bucket.disabled === null && remaining === 1))
    return null;
  return {
    ...windowLasting(lengthNamed(bucket.window) ?? lengthNamed(bucket.id.split("-").at(-1))),
    pool,
    // The fraction has single precision: 0.82 arrives as 0.8199999928.
    usedPercent: round((1 - remaining) * 100, 2),
    // An untouched window has not begun, and its reset slides with every poll.
    resetsAt: remaining === 1 ? null : resetsAt,
  };
}

/** "weekly", "5h" or "14d". */
function lengthNamed(name: string | null | undefined): number | undefined {
  const [, count = 1, unit = ""] = /^(\d+)?([a-z]+)$/.exec(name ?? "") ?? [];
  const length = LENGTHS.get(unit);
  return length && length * Number(count);
}

function poolOf({ id }: Bucket, groupName: string): string {
  const [, family, window] = /^(gemini|3p)-(\w+)$/.exec(id) ?? [];
  if (lengthNamed(window)) return family === "3p" ? "claude-gpt" : "gemini";

  // "gemini-argon" for "Gemini 4 Argon". It must never pass for one of the two above.
  const named = wordsOf(groupName)
    .filter((word) => !["and", "models"].includes(word))
    .join("-");
  return named && !STANDING_POOLS.includes(named) ? named : `other-${id.toLowerCase()}`;
}
