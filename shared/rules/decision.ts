import type { AccountId, AccountState } from "../quota/account.ts";
import type { ModelLogic, ProviderId, ProviderInfo } from "../quota/provider.ts";
import type { Evidence, Finding } from "./condition.ts";
import type { FolderAccounts } from "./folder.ts";
import type { LaunchRule, Rule } from "./rule.ts";
import type { Origin } from "./vocabulary.ts";

/** Where a launch runs. A null model or effort is the CLI's default. */
export interface Place {
  provider: ProviderId;
  /** Null when the environment names a directory that we do not watch. */
  accountId: AccountId | null;
  model: string | null;
  effort: string | null;
}

/** What a CLI would use in place of its account's sign-in. It draws on no gauge that we read. */
export interface OwnSignIn {
  /** "key" is billed by use, or is another back end. "token" is some subscription's. */
  kind: "key" | "token";
  /** Where it comes from, such as "ANTHROPIC_API_KEY". Never the secret itself. */
  source: string;
}

export interface Launch extends Place {
  origin: Origin;
  pinned: boolean;
  /** Its caller would sooner wait than start on an account that is used up. */
  needsRoom?: boolean;
  ownSignIn: OwnSignIn | null;
  /** Set where its folder limits the accounts. */
  folder?: FolderAccounts | null;
  /** Whether its account was chosen, and is not merely the CLI's default. */
  namesAccount?: boolean;
  skipsRules?: boolean;
}

export interface Override extends Place {
  /** Whether launches of other CLIs are sent here too. */
  everyProvider: boolean;
  until: number | null;
}

export interface Step {
  /** Null for the temporary override, and for the step to the folder's own account. */
  rule: LaunchRule | null;
  isForFolder?: true;
  from: Place;
  to: Place;
  gauge: Evidence | null;
}

export type Obstacle =
  | { kind: "no-other-account" }
  | { kind: "gone" | "signed-out" | "already-left" | "api-key" | "may-bill"; accountId: AccountId }
  | {
      kind: "exhausted" | "overage" | "meets-condition";
      accountId: AccountId;
      resetsAt: number | null;
    }
  | { kind: "refused"; accountId: AccountId; reason: string }
  | { kind: "unavailable"; provider: ProviderId }
  | { kind: "off-list"; folder: string; provider: ProviderId; accountId: AccountId | null }
  | { kind: "none-listed"; folder: string; provider: ProviderId }
  | { kind: "unknown-payer"; folder: string; source: string }
  | { kind: "cannot-follow"; reason: string };

export type Verdict = { rule: LaunchRule } & (
  | { kind: "disabled" | "other-provider" | "other-account" | "out-of-scope" | "overridden" }
  | { kind: "other-models"; gauge: Evidence }
  | { kind: "skipped"; gauge: Evidence; obstacle: Obstacle }
  | Finding
);

type MetVerdict = Extract<Verdict, { kind: "met" }>;

export interface Decision {
  outcome: "unchanged" | "changed" | "blocked";
  place: Place;
  /** Why no rule was asked. */
  exemption: "pinned" | "own-sign-in" | "paused" | "skipped" | null;
  launch: Launch;
  steps: Step[];
  block: MetVerdict | null;
  /** For a launch that needs room: why its account has none. */
  noRoom: Obstacle | null;
  /** Why it can start on none of its folder's accounts. */
  folderObstacle: Obstacle | null;
  /** Why a standing override could not take this launch. */
  overrideObstacle: Obstacle | null;
  trace: Verdict[];
  /** The accounts whose readings mattered, so that the gate can refresh just those. */
  consulted: Set<AccountId>;
}

export type ProviderFacts = ProviderInfo & ModelLogic;

export interface Facts {
  rules: readonly Rule[];
  accounts: readonly AccountState[];
  providers: readonly ProviderFacts[];
  override: Override | null;
  pausedUntil: number | null;
  now: number;
}

/** What only the launch's own command line and machine can tell. */
export interface LaunchProbe {
  /** The account that this provider's CLI would use, were the launch sent there. */
  accountOn(provider: ProviderId): AccountId | null;
  /** Why the command cannot take these steps, or null when it can. */
  obstacleOn(route: readonly Step[]): Obstacle | null;
}
