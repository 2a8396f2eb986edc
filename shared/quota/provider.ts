import type { AccountId, Reading } from "./account.ts";
import type { NamedWindow } from "./gauge.ts";

export type ProviderId = string;

export interface Labelled {
  id: string;
  label: string;
}

export const TIERS = ["top", "strong", "light"] as const;

/** Families of one tier stand in for each other across providers: Fable for Astra, Opus for Sol. */
export interface ModelFamily extends Labelled {
  tier: (typeof TIERS)[number] | null;
}

export interface Model extends Labelled {
  family: string | null;
  /** Lightest first. */
  efforts: string[];
}

/** Plain shapes, since the makers' logos are not ours to ship. The last few are still free. */
export const SIGNS = [
  "asterisk",
  "prompt",
  "slash",
  "moon",
  "box",
  "orbit",
  "code",
  "glasses",
  "hexagon",
  "triangle",
  "star",
  "bolt",
] as const;
export type Sign = (typeof SIGNS)[number];

/** What a provider is and can do, as plain data. */
export interface ProviderTraits {
  id: ProviderId;
  name: string;
  /** The program that a user types. */
  command: string;
  /** Stands for it in the window. */
  sign: Sign;
  windows: NamedWindow[];
  /** Model groups that can have a gauge. Readings may bring more. */
  pools: Labelled[];
  families: ModelFamily[];
  /** Lightest first; empty when effort cannot be set apart from the model. */
  efforts: string[];
  /**
   * "many": a directory each, so a launch can be redirected. "one": one sign-in per machine.
   * "plans": several quotas behind one sign-in, and a rule on any of them touches every launch.
   */
  accountModel: "many" | "one" | "plans";
  canMoveRunning: boolean;
}

/** How a provider's models relate to its gauges. A null model is the CLI's default. */
export interface ModelLogic {
  familyOf(model: string): string | null;
  drawsOn(model: string | null, pool: string, reading: Reading | null): boolean;
  /** What the default usually is, to tell whether a launch with no model has room to run. */
  usualModel: string;
  /** Where the model chooses among the plans behind one sign-in. */
  plans?: {
    /** Null for a model that no plan pays for. */
    planOf(model: string): AccountId | null;
    /** For work that is sent to this plan with no model named. */
    modelOn(plan: AccountId, listed: readonly Model[]): string;
  };
}

export const FATES = ["removed", "switched off"] as const;

/** An account that is no longer watched. What still names it shows it by its label. */
export interface FormerAccount extends Labelled {
  fate: (typeof FATES)[number];
}

/** A provider as it stands on this machine: all that is needed to write, check and word a rule. */
export interface ProviderInfo extends ProviderTraits {
  accounts: Labelled[];
  formerAccounts?: FormerAccount[] | undefined;
  /** Whether its conversations can go to another CLI. */
  canHandOver: boolean;
  /** As the installed CLI lists them, newest first. */
  models: Model[];
}

export type Catalog = readonly ProviderInfo[];

export function providerIn(catalog: Catalog, id: ProviderId): ProviderInfo | undefined {
  return catalog.find((provider) => provider.id === id);
}
