import type { Gauge } from "./gauge.ts";
import type { ProviderId } from "./provider.ts";

/** `claude:default`, `claude:work`. */
export type AccountId = string;

export interface Account {
  id: AccountId;
  provider: ProviderId;
  label: string;
  /** Null for an account that its CLI finds with no help from us. */
  directory: string | null;
}

/** Paid use past the plan. It is money, not a gauge: no rule watches it. */
export interface Overage {
  /** An ISO currency code, "credits" or "requests". Amounts are in whole units, null if unknown. */
  unit: string;
  spent: number | null;
  /** Null when no cap is known. */
  limit: number | null;
  balance: number | null;
}

export interface Reading {
  /** When the provider measured it, which can be well before we were told. */
  readAt: number;
  gauges: Gauge[];
  plan: string | null;
  /** Null while overage is off. */
  overage: Overage | null;
  /** Why the provider refuses work although no gauge is full, such as a spend cap. */
  refusal: string | null;
  /** A window that is open, but of which the provider does not say how much is used. */
  unmeasured?: Omit<Gauge, "usedPercent">;
  /** A gauge may be missing, as when a part of the reply could not be read. */
  isPartial?: boolean;
  /** Models that the provider itself puts in a group. */
  modelsByPool?: Record<string, string[]>;
}

export const FAILURE_KINDS = [
  "not-installed",
  "signed-out",
  /** Signed in with a key that is billed by use, so there is no quota to read. */
  "api-key",
  /** Our polling is throttled. This says nothing about the quota. */
  "throttled",
  "timed-out",
  "unreachable",
  /** The reply came, but is not a reading. */
  "unreadable",
] as const;

export interface ScanFailure {
  kind: (typeof FAILURE_KINDS)[number];
  /** One sentence for the user. Never holds a token or a raw reply. */
  message: string;
}

export interface AccountState extends Account {
  email: string | null;
  reading: Reading | null;
  /** Why the latest scan failed. The reading before it is kept. */
  failure: ScanFailure | null;
}

export function accountIdOf(provider: ProviderId, name: string): AccountId {
  return `${provider}:${name}`;
}
