interface Window {
  used_percent: number;
  limit_window_seconds: number;
  reset_at: number;
}

interface RateLimit {
  allowed: boolean;
  primary_window?: Window | null;
  secondary_window?: Window | null;
}

interface ModelLimit {
  limit_name: string;
  metered_feature: string;
  normal_model_slug?: string;
  rate_limit?: RateLimit | null;
}

interface MemberLimit {
  limit: string;
  used: string;
  remaining_percent: number;
  reset_at: number;
}

export interface Usage {
  account_id?: string;
  plan_type?: string;
  rate_limit?: RateLimit | null;
  additional_rate_limits?: ModelLimit[] | null;
  credits?: { has_credits: boolean; unlimited: boolean; balance: string | null } | null;
  spend_control?: { reached: boolean; individual_limit?: MemberLimit | null } | null;
  rate_limit_reached_type?: { type: string } | null;
}

/** The usage endpoint's body, as `codex app-server` hands it on. */
export function toRateLimits(usage: Usage): object {
  if (!usage.plan_type) throw new Error("missing field `plan_type`");

  const snapshot = (limitId: string, limit: RateLimit | null | undefined) => ({
    limitId,
    limitName: null,
    normalModelSlug: null,
    primary: toWindow(limit?.primary_window),
    secondary: toWindow(limit?.secondary_window),
    credits: null,
    individualLimit: null,
    spendControlReached: null,
    planType: usage.plan_type,
    rateLimitReachedType: null,
  });
  const { credits } = usage;
  const member = usage.spend_control?.individual_limit;
  const main = {
    ...snapshot("codex", usage.rate_limit),
    credits: credits
      ? { hasCredits: credits.has_credits, unlimited: credits.unlimited, balance: credits.balance }
      : null,
    individualLimit: member
      ? {
          limit: member.limit,
          used: member.used,
          remainingPercent: member.remaining_percent,
          resetsAt: member.reset_at,
        }
      : null,
    spendControlReached: usage.spend_control?.reached ?? null,
    rateLimitReachedType: usage.rate_limit_reached_type?.type ?? null,
  };
  const models = (usage.additional_rate_limits ?? []).map((row) => ({
    ...snapshot(row.metered_feature, row.rate_limit),
    limitName: row.limit_name,
    normalModelSlug: row.normal_model_slug ?? null,
  }));

  return {
    accountId: usage.account_id ?? null,
    ordinaryUsageAllowed: usage.rate_limit?.allowed ?? null,
    rateLimits: main,
    rateLimitsByLimitId: Object.fromEntries([main, ...models].map((row) => [row.limitId, row])),
  };
}

function toWindow(window: Window | null | undefined): object | null {
  if (!window) return null;
  if (!Number.isInteger(window.used_percent)) throw new Error("invalid type, expected i32");
  return {
    usedPercent: window.used_percent,
    windowDurationMins: window.limit_window_seconds / 60,
    resetsAt: window.reset_at,
  };
}
