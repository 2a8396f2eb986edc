import { z } from "zod";
import type { Overage, Reading } from "#shared/quota/account.ts";
import type { Gauge } from "#shared/quota/gauge.ts";
import { parseReply } from "../parse-reply.ts";
import type { Scan } from "../provider.ts";
import { failed, unreadable } from "../replies.ts";
import { Amount, orNull, percentOf, readingOf, ResetTime, SignedAmount } from "../reply-parts.ts";

const NAME = "Copilot";

const Bucket = z.object({
  /** Zero or -1 where it is unlimited. */
  entitlement: SignedAmount.nullish(),
  percent_remaining: SignedAmount.pipe(z.number().max(100)).nullish(),
  /** Exact, where `remaining` is rounded down. Both are negative past the limit. */
  quota_remaining: orNull(SignedAmount),
  remaining: orNull(SignedAmount),
  unlimited: orNull(z.boolean()),
  has_quota: orNull(z.boolean()),
  overage_permitted: z.boolean().nullish(),
  overage_count: orNull(Amount),
  token_based_billing: orNull(z.boolean()),
});
type Bucket = z.infer<typeof Bucket>;

const User = z.object({
  copilot_plan: orNull(z.string()),
  access_type_sku: orNull(z.string()),
  token_based_billing: orNull(z.boolean()),
  // Not the `resetDate` of `account.getQuota`, which is the time of measuring.
  quota_reset_date_utc: ResetTime,
  quota_reset_date: ResetTime,
  quota_snapshots: z
    .object({ premium_interactions: Bucket.nullish(), chat: orNull(Bucket) })
    .nullish(),
  // The free plan's older form: what a month gives, and what is left.
  monthly_quotas: orNull(z.object({ chat: Amount })),
  limited_user_quotas: orNull(z.object({ chat: Amount })),
  limited_user_reset_date: ResetTime,
});
type User = z.infer<typeof User>;

const Auth = z.object({
  authInfo: z
    .object({
      type: z.string(),
      host: z.string().catch(""),
      login: orNull(z.string().regex(/^[\w.@[\]-]{1,100}$/)),
      copilotUser: z.unknown().optional(),
    })
    .nullish(),
  authErrors: z.array(z.unknown()).catch([]),
});

/** The result of `account.getCurrentAuth`. Only the login that the directory holds is the account's. */
export function toScan(result: unknown, now: number): Scan {
  const { data, error } = Auth.safeParse(result);
  if (!data) return unreadable(NAME, error);

  const { authInfo, authErrors } = data;
  if (authInfo?.type === "user") {
    const { host, login, copilotUser } = authInfo;
    const identity = login ? { key: `${host} ${login.toLowerCase()}`, email: login } : undefined;
    return { identity, ...fromUser(copilotUser, now) };
  }

  // With a login that is refused or cannot be checked, it goes on as whoever `gh` is signed in as.
  const complaints = authErrors.join("\n");
  if (/\(429\)|rate limit/i.test(complaints))
    return failed("throttled", "GitHub asks us to read Copilot's usage less often.");
  if (complaints.includes("(401)"))
    return failed("signed-out", "GitHub refuses Copilot's sign-in. Sign in again.");
  if (complaints.includes("credential storage"))
    return failed("unreachable", "The keyring with Copilot's sign-in cannot be opened here.");
  if (complaints) {
    const status = /\((\d{3})\)/.exec(complaints)?.[1];
    const why = status ? `answered with status ${status}` : "could not be reached";
    return failed("unreachable", `GitHub ${why}.`);
  }
  if (!authInfo) return failed("signed-out", "Copilot is signed out.");

  const whose = authInfo.type === "gh-cli" ? "that of `gh`" : "another";
  return failed("signed-out", `Copilot has no sign-in of its own here, and would use ${whose}.`);
}

export function fromUser(body: unknown, now: number): Scan {
  const { data: user, isPartial, error } = parseReply(User, body);
  if (!user) return unreadable(NAME, error);

  const isFree = user.access_type_sku?.includes("free_limited");
  const about = { readAt: now, plan: isFree ? "free" : user.copilot_plan, isPartial };
  const bucket = bindingBucket(user);
  if (!bucket) return unreadable(NAME);

  const unit = (bucket.token_based_billing ?? user.token_based_billing) ? "credits" : "requests";
  const gauge = toGauge(bucket, unit, user);
  const overage = toOverage(bucket, unit, isPartial);
  const isRefused = bucket.has_quota === false && !overage && (gauge?.usedPercent ?? 0) < 100;
  const refusal = isRefused ? "GitHub says that its quota is used up." : null;
  const rest = { ...about, overage, refusal } satisfies Partial<Reading>;
  if (isUnlimited(bucket)) return { reading: { ...rest, gauges: [] } };
  return readingOf(NAME, [gauge], { ...rest, isPartial: isPartial || !gauge });
}

/** The free plan has no premium requests, and its turns count as chat. Completions are the editor's. */
function bindingBucket(user: User): Partial<Bucket> | undefined {
  const { premium_interactions: premium, chat } = user.quota_snapshots ?? {};
  if (premium && (isUnlimited(premium) || premium.entitlement !== 0)) return premium;
  if (chat && !isUnlimited(chat) && chat.entitlement) return chat;

  const { monthly_quotas: given, limited_user_quotas: left } = user;
  if (given?.chat && left) return { entitlement: given.chat, remaining: left.chat };
  // A seat that is given nothing, and pays for all that it uses.
  return premium?.overage_permitted ? premium : undefined;
}

function isUnlimited({ unlimited, entitlement }: Partial<Bucket>): boolean {
  return unlimited ?? entitlement === -1;
}

function toGauge(bucket: Partial<Bucket>, unit: string, user: User): Gauge | null {
  const { entitlement: limit, percent_remaining: percentLeft } = bucket;
  if (limit === 0 || isUnlimited(bucket)) return null;

  const left = bucket.quota_remaining ?? bucket.remaining;
  const allowance = limit &&
    left != null &&
    limit > 0 &&
    left <= limit && { unit, used: limit - left, limit };
  const ofCounts = allowance ? percentOf(allowance.used, allowance.limit) : null;
  const usedPercent = percentLeft == null ? ofCounts : percentOf(100 - percentLeft, 100);
  if (usedPercent === null) return null;

  const resetsAt =
    user.quota_reset_date_utc ?? user.quota_reset_date ?? user.limited_user_reset_date;
  return { window: "monthly", pool: null, usedPercent, resetsAt, ...(allowance && { allowance }) };
}

/** Where the switch could not be read, paid use may be on. */
function toOverage(bucket: Partial<Bucket>, unit: string, isPartial: boolean): Overage | null {
  const isOn = bucket.overage_permitted ?? (isPartial && bucket.overage_permitted === null);
  return isOn ? { unit, spent: bucket.overage_count ?? null, limit: null, balance: null } : null;
}
