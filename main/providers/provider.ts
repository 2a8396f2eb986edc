import type { Env } from "#main/system/environment.ts";
import type { HelperSetting } from "#main/system/helper-process.ts";
import type { Account, Reading, ScanFailure } from "#shared/quota/account.ts";
import type { Labelled, Model, ModelLogic, ProviderTraits } from "#shared/quota/provider.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import type { BatchTarget } from "./batch-target.ts";
import type { Conversations } from "./conversations.ts";
import type { HeadlessRuns } from "./headless-runs.ts";
import type { History } from "./history/history.ts";
import type { LaunchSyntax } from "./launch-syntax.ts";
import type { LimitTraces } from "./limit-traces.ts";
import type { McpSetup } from "./mcp-setup.ts";
import type { SetUp } from "./sharing/set-up.ts";
import type { TokenLogs } from "./token-logs.ts";

/** All that the rest of Spillway knows about one maker's CLI. */
export interface Provider extends ProviderTraits {
  /**
   * The releases of the real CLI that Spillway was run with, oldest first. The last is the one that
   * `e2e/real-clis` pins. Empty for a CLI that was only imitated.
   */
  testedVersions: readonly string[];
  /** What keeps the CLI from updating itself when we ask it something, such as its usage or its version. */
  noUpdateEnv: Env;
  modelLogic: ModelLogic;
  layout: AccountLayout;
  launch: LaunchSyntax;
  polling: PollingLimits;
  /** For a CLI whose conversation files tell of a usage limit. */
  limitTraces?: LimitTraces;
  /** Loaded on demand: a launch with fresh readings never pays for parsers or clients. */
  loadReader: () => Promise<UsageReader>;
  loadBatchTarget: () => Promise<BatchTarget>;
  /** For a CLI whose own files tell what each reply cost. */
  loadTokenLogs?: () => Promise<TokenLogs>;
  /** For a provider whose running agents can be moved. */
  loadConversations?: () => Promise<Conversations>;
  /** For a provider whose conversations can go to another CLI, and come from one. */
  loadHistory?: () => Promise<History>;
  /** For a provider whose headless runs can be resumed. */
  loadHeadless?: () => Promise<HeadlessRuns>;
  /** For a CLI that can register an MCP server without asking questions. */
  loadMcpSetup?: () => Promise<McpSetup>;
}

/** Where the CLI keeps a sign-in. We look at these files and never write them. */
interface AccountLayout {
  /** The accounts that exist without being added. */
  builtIn: readonly Labelled[];
  defaultDirectory(env: Env): string;
  /** Another program of the maker keeps files there too, so the directory is no sign of the CLI. */
  sharesDirectory?: true;
  /** The variable that points the CLI at another directory, if it has one. */
  directoryVariable: string | null;
  /** The file that a sign-in rewrites. Null where something else, such as a keyring, holds it. */
  signInFile(directory: string, env: Env): string | null;
  /** For a CLI that has such a file, yet may use a keyring: whether this directory does. */
  usesKeyring?(directory: string, env: Env): boolean;
  signInArgs: readonly string[];
  /** Where the maker's own installer puts the program, under the home folder. */
  installFolders?: readonly string[];
  /** Another name that the maker's installer links to the program. Other makers may use it too. */
  secondName?: string;
  /** Whether this program is another maker's that has the same name. A shim asks, so it is quick. */
  isNamesake?(program: string): boolean;
  /** What a directory that we make shares with the default one. For a CLI with many accounts. */
  setUp?: SetUp;
  /** Variables that would bill a key, or sign in as someone else, whatever the directory. */
  credentialVariables: readonly string[];
  /** Whether the CLI makes no use of what one of those holds, so that it can stay for other programs. */
  passesOver?(variable: string, env: Env): boolean;
}

export const ONE_DEFAULT_ACCOUNT: readonly Labelled[] = [{ id: "default", label: "Personal" }];

export interface PollingLimits {
  idleEvery: number;
  /** While an agent runs on the account. The provider allows this pace without end. */
  busyEvery: number;
  /** Near a threshold, for as long as `perHour` has room. */
  urgentEvery: number;
  perHour: number;
  timeout: number;
  /** How many accounts may be read at once. */
  atOnce: number;
}

/** For a provider that publishes no limit. It stays near what other clients use. */
export const USUAL_POLLING: PollingLimits = {
  idleEvery: 5 * MINUTE,
  busyEvery: 2 * MINUTE,
  urgentEvery: MINUTE,
  perHour: 45,
  timeout: 20 * SECOND,
  atOnce: 3,
};

/** The real program, the account's environment, and an empty folder that is removed afterwards. */
export interface ScanContext extends HelperSetting {
  account: Account;
  directory: string;
}

export interface Identity {
  /** Tells two workspaces of one e-mail address apart. Not a secret. */
  key: string;
  email: string | null;
}

export type Scan = { identity?: Identity | undefined } & (
  | { reading: Reading; failure?: undefined }
  | {
      failure: ScanFailure;
      /** The least wait that the provider asked for. Infinity waits for the user. */
      retryAfter?: number;
      /** An older reading that the CLI still had. */
      reading?: Reading;
    }
);

export type FailedScan = Extract<Scan, { failure: ScanFailure }>;

interface UsageReader {
  /** For a CLI that can tell a keyring that it cannot open from a sign-out. */
  cannotOpenKeyring?: (context: ScanContext) => Promise<boolean>;
  scan(context: ScanContext): Promise<Scan>;
  listModels(context: ScanContext): Promise<Model[]>;
}
