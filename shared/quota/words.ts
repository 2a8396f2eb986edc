import { DAY, formatDuration, formatInstant, HOUR, MINUTE } from "../time.ts";
import type { AccountId, AccountState, Overage } from "./account.ts";
import type { Allowance, Gauge, GaugeWindow } from "./gauge.ts";
import {
  type Catalog,
  type Labelled,
  type ProviderId,
  providerIn,
  type ProviderInfo,
} from "./provider.ts";
import type { AccountStatus } from "./reading.ts";

export const WINDOW_LABELS: Record<GaugeWindow | "any", string> = {
  any: "Any gauge",
  session: "Session",
  daily: "Day",
  weekly: "Week",
  monthly: "Month",
  other: "Limit",
};

export const ACCOUNT_STATUS_WORDS: Record<AccountStatus, string> = {
  ok: "",
  stale: "stale",
  "signed-out": "signed out",
  "no-reading": "no reading yet",
};

/** An account that was read and shows no gauge is not waiting for a first reading. */
export function statusWords(account: {
  status: AccountStatus;
  readAt: string | null;
  refusal?: string | null;
}): string {
  if (account.status !== "no-reading" || !account.readAt)
    return ACCOUNT_STATUS_WORDS[account.status];
  return account.refusal ? "refuses work" : "usage unknown";
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** "a, b and c". `Intl.ListFormat` would cost a launch more than its decision does. */
export function listed(items: readonly string[]): string {
  return [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(" and ");
}

/** Rounds down, so that 98.6 never shows as 99 beside a 99 % rule that does not fire. */
export function formatPercent(percent: number): string {
  return `${Math.floor(percent)}%`;
}

export function labelIn(items: readonly Labelled[] | undefined, id: string): string | undefined {
  return items?.find((item) => item.id === id)?.label;
}

export function providerName(catalog: Catalog, id: ProviderId): string {
  return providerIn(catalog, id)?.name ?? id;
}

/** "Claude (Work)", or just "Claude" while it has one account. */
export function accountName(catalog: Catalog, id: AccountId): string {
  for (const { name, accounts, formerAccounts } of catalog) {
    const label = labelIn(accounts, id);
    if (label !== undefined) return accounts.length > 1 ? `${name} (${label})` : name;
    const former = labelIn(formerAccounts, id);
    if (former !== undefined) return `${name} (${former})`;
  }
  return id;
}

/** "Work", or "Work (removed)". */
export function accountLabel(provider: ProviderInfo | undefined, id: AccountId): string {
  const former = provider?.formerAccounts?.find((account) => account.id === id);
  return labelIn(provider?.accounts, id) ?? (former ? `${former.label} (${former.fate})` : id);
}

export function poolLabel(catalog: Catalog, provider: ProviderId, pool: string): string {
  return labelIn(providerIn(catalog, provider)?.pools, pool) ?? capitalise(pool);
}

/** "Week", or "14-day limit" for a window of an unusual length. */
export function windowLabel({ window, length }: Pick<Gauge, "window" | "length">): string {
  if (length === undefined) return WINDOW_LABELS[window];
  if (length % DAY === 0 || length > 4 * DAY) return `${Math.round(length / DAY)}-day limit`;
  return length % HOUR === 0
    ? `${length / HOUR}-hour limit`
    : `${Math.round(length / MINUTE)}-minute limit`;
}

/** "Session", "Fable week", or just "API usage" where all gauges have one window. */
export function gaugeLabel(
  catalog: Catalog,
  provider: ProviderId,
  gauge: Pick<Gauge, "window" | "length" | "pool">,
): string {
  if (gauge.pool === null) return windowLabel(gauge);
  const group = poolLabel(catalog, provider, gauge.pool);
  const hasOneWindow = providerIn(catalog, provider)?.windows.length === 1;
  return hasOneWindow ? group : `${group} ${windowLabel(gauge).toLowerCase()}`;
}

export function describeReset(resetsAt: number, now: number): string {
  return `resets in ${formatDuration(resetsAt - now)} (${formatInstant(resetsAt)})`;
}

const COUNTED_UNITS: Record<string, string> = { credits: "credit", requests: "request" };

/** "$4.50", "¥6,400", "KWD 1.250" or "3,880 credits". */
function formatAmount(value: number, unit: string): string {
  const noun = COUNTED_UNITS[unit];
  return noun
    ? `${formatCount(value)} ${noun}${value === 1 ? "" : "s"}`
    : value.toLocaleString("en-US", { style: "currency", currency: unit });
}

function formatCount(value: number): string {
  return value.toLocaleString("en-US", { maximumFractionDigits: 2 });
}

/** "$475.00 of $500.00", or "3,880 of 4,000 credits". */
export function describeAllowance({ unit, used, limit }: Allowance): string {
  const part = unit in COUNTED_UNITS ? formatCount(used) : formatAmount(used, unit);
  return `${part} of ${formatAmount(limit, unit)}`;
}

export function describeOverage({ unit, spent, limit, balance }: Overage): string {
  if (balance !== null) return `${formatAmount(balance, unit)} left`;
  if (spent === null)
    return limit === null ? "no limit shown" : `up to ${formatAmount(limit, unit)}`;
  return limit === null
    ? `${formatAmount(spent, unit)} spent, uncapped`
    : `${describeAllowance({ unit, used: spent, limit })} spent`;
}

/** What an account's gauges leave out, and what follows from that. */
export function describeUnknown(
  { reading }: AccountState,
  mayBill: boolean,
  now: number,
): string | null {
  if (!reading || reading.refusal) return null;

  const { unmeasured, gauges } = reading;
  const hasNoGauge = gauges.length === 0;
  const resetsAt = unmeasured?.resetsAt ?? 0;
  const sentences = [
    hasNoGauge &&
      (unmeasured
        ? `The provider does not say how much of this ${windowLabel(unmeasured).toLowerCase()} is used.`
        : "This plan shows no gauge."),
    hasNoGauge && now < resetsAt && `It ${describeReset(resetsAt, now)}.`,
    mayBill && "Work here may be billed. Rules send none here unless they allow paid use.",
  ];
  return sentences.filter(Boolean).join(" ") || null;
}
