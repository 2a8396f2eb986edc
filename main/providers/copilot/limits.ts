import { z } from "zod";
import type { GaugeWindow } from "#shared/quota/gauge.ts";
import type { LimitHit } from "#shared/quota/limit.ts";

/** The data of a `session.error`. */
export const Failure = z.object({
  errorType: z.string().catch(""),
  errorCode: z.string().catch(""),
  statusCode: z.number().optional().catch(undefined),
  message: z.string().catch("Copilot failed."),
});
export type Failure = z.infer<typeof Failure>;

/** GitHub shows no gauge for these. Other rate limits pass in moments, or hold for one model. */
const RATE_LIMITS = new Map<string, GaugeWindow>([
  ["user_weekly_rate_limited", "weekly"],
  ["user_global_rate_limited", "session"],
]);

export function limitIn({ errorType, errorCode }: Failure, at: number): LimitHit | null {
  // That one is a cap that the user has put on this session.
  const isSpent = errorType === "quota" && errorCode !== "session_quota_exceeded";
  const window = isSpent ? "monthly" : RATE_LIMITS.get(errorCode);
  return window ? { at, window, pool: null, resetsAt: null } : null;
}
