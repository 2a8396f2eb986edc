import { round } from "es-toolkit";
import { z } from "zod";
import type { Gauge, GaugeWindow } from "#shared/quota/gauge.ts";
import type { FailedScan, Scan } from "../provider.ts";
import { failed, unreadable } from "../replies.ts";
import { IsoInstant, readingOf } from "../reply-parts.ts";
import { STANDING_POOLS, wordsOf } from "./models.ts";

const Bucket = z.object({
  id: z.string().min(1).max(80),
  window: z.string().optional(),
  remaining_fraction: z.number().min(0).max(1).nullish(),
  reset_time: IsoInstant.nullish(),
  disabled: z.boolean().optional(),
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
    groups: z.array(
      z.object({ name: z.string().max(80).catch(""), buckets: z.array(Bucket).nullish() }),
    ),
  }),
});

const WINDOWS = new Map<string | undefined, GaugeWindow>([
  ["5h", "session"],
  ["daily", "daily"],
  ["weekly", "weekly"],
  ["monthly", "monthly"],
]);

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

  const { data: command, error } = UsageCommand.safeParse(outcome.command);
  if (!command) return unreadable("Antigravity", error);
  const gauges = command.data.groups.flatMap(({ name, buckets }) =>
    (buckets ?? []).map((bucket) => toGauge(bucket, poolOf(bucket, name))),
  );
  return readingOf("Antigravity", gauges, { readAt: now });
}

function toGauge(bucket: Bucket, pool: string): Gauge | null {
  const { remaining_fraction: remaining, reset_time: resetsAt = null } = bucket;
  if (bucket.disabled || remaining == null) return null;
  return {
    window: WINDOWS.get(bucket.window) ?? "other",
    pool,
    // The fraction has single precision: 0.82 arrives as 0.8199999928.
    usedPercent: round((1 - remaining) * 100, 2),
    // An untouched window has not begun, and its reset slides with every poll.
    resetsAt: remaining === 1 ? null : resetsAt,
  };
}

function poolOf({ id }: Bucket, groupName: string): string {
  if (/^gemini-(5h|weekly)$/.test(id)) return "gemini";
  if (/^3p-(5h|weekly)$/.test(id)) return "claude-gpt";

  // "gemini-argon" for "Gemini 4 Argon". It must never pass for one of the two above.
  const named = wordsOf(groupName)
    .filter((word) => !["and", "models"].includes(word))
    .join("-");
  return named && !STANDING_POOLS.includes(named) ? named : `other-${id.toLowerCase()}`;
}
