import { z } from "zod";
import { MINUTE, SECOND } from "#shared/time.ts";
import { parseReply } from "../parse-reply.ts";
import type { Scan } from "../provider.ts";
import { failed, unreadable } from "../replies.ts";
import { orNull } from "../reply-parts.ts";
import { ClaudeUsage, fromUsage } from "./gauges.ts";

const UsageAnswer = z.object({
  subscription_type: orNull(z.string()),
  rate_limits_available: z.boolean(),
  rate_limits: ClaudeUsage.nullish(),
});

/** The parts of `.claude.json` that say whose reading it is, and how old. */
export const ClaudeState = z.object({
  primaryApiKey: z
    .string()
    .transform(() => true)
    .optional()
    .catch(undefined),
  oauthAccount: z
    .object({
      accountUuid: z.string(),
      organizationUuid: z.string().nullish(),
      emailAddress: z.string().nullish(),
    })
    .optional()
    .catch(undefined),
  cachedUsageUtilization: z
    .object({ fetchedAtMs: z.number(), accountUuid: z.string().nullish() })
    .optional()
    .catch(undefined),
});

export interface UsageExchange {
  answer: unknown;
  state: z.infer<typeof ClaudeState>;
  /** The CLI's debug log: the only place where it tells why a request failed. */
  log: string;
  now: number;
}

/** The CLI serves its cache for a minute. Anything older means that its request failed. */
const CACHE_LIFE = 90 * SECOND;

export function toScan(exchange: UsageExchange): Scan {
  const account = exchange.state.oauthAccount;
  const identity = account && {
    key: `${account.accountUuid}/${account.organizationUuid}`,
    email: account.emailAddress ?? null,
  };
  return { identity, ...outcomeOf(exchange) };
}

function outcomeOf({ answer, state, log, now }: UsageExchange): Scan {
  const parsed = parseReply(UsageAnswer, answer);
  if (!parsed.data) return unreadable("Claude", parsed.error);

  const {
    rate_limits_available: available,
    rate_limits: usage,
    subscription_type: plan,
  } = parsed.data;
  if (!available) {
    return state.primaryApiKey
      ? failed("api-key", "Claude is signed in with an API key, which has no quota.")
      : failed("signed-out", "Claude is signed out.");
  }
  const { isPartial } = parsed;
  if (!usage) return isPartial ? unreadable("Claude") : whyNoReading(log);

  const cache = state.cachedUsageUtilization;
  const isOurs =
    cache &&
    (cache.accountUuid ?? state.oauthAccount?.accountUuid) === state.oauthAccount?.accountUuid;
  const readAt = isOurs ? Math.min(Math.round(cache.fetchedAtMs), now) : now;
  const scan = fromUsage(usage, { readAt, plan, isPartial });
  const hasFailed = now - readAt > CACHE_LIFE || REFUSAL.test(log) || log.includes(THROTTLED);
  return hasFailed && scan.reading ? { reading: scan.reading, ...whyNoReading(log) } : scan;
}

const THROTTLED = "status code 429";
const REFUSAL = /fetchUtilization: (\d{3}) remembered[^\n]*?(\d+)s/;

function whyNoReading(log: string): Extract<Scan, { failure: object }> {
  const [, status, seconds] = REFUSAL.exec(log) ?? [];
  if (status === "401") return failed("signed-out", "Claude refused this sign-in. Sign in again.");
  if (status === "403")
    return failed(
      "unreadable",
      "This Claude sign-in may not read usage. Sign in with `claude auth login`.",
    );
  if (!status && log.includes("fetchUtilization: GET") && !log.includes(THROTTLED)) {
    return failed("unreachable", "Claude's usage service did not answer.");
  }

  // Asking again right on time is often refused again.
  const asked = Number(seconds ?? 0) * SECOND;
  const retryAfter = asked > 5 * MINUTE ? asked + 15 * MINUTE : 0;
  return { ...failed("throttled", "Claude asks us to read its usage less often."), retryAfter };
}
