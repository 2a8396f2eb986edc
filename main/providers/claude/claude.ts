import { join } from "node:path";
import { homeOf } from "#main/system/environment.ts";
import { system } from "#main/system/this-system.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import { ONE_DEFAULT_ACCOUNT, type Provider } from "../provider.ts";
import { claudeLaunch } from "./launch.ts";
import { claudeLimits } from "./limits.ts";
import { claudeModelLogic, EFFORTS, FAMILIES } from "./models.ts";
import { CLAUDE_SET_UP } from "./set-up.ts";
import { MEMORY_VARIABLE, stateOf } from "./state-file.ts";
import { CREDENTIAL_VARIABLES } from "./variables.ts";

export const claude: Provider = {
  id: "claude",
  name: "Claude",
  command: "claude",
  sign: "asterisk",
  windows: ["session", "weekly", "monthly"],
  pools: FAMILIES.map(({ id, label }) => ({ id, label })),
  families: FAMILIES,
  efforts: EFFORTS,
  accountModel: "many",
  canMoveRunning: true,
  testedVersions: ["2.1.358"],
  noUpdateEnv: { DISABLE_AUTOUPDATER: "1" },
  modelLogic: claudeModelLogic,
  launch: claudeLaunch,
  limitTraces: claudeLimits,
  layout: {
    builtIn: ONE_DEFAULT_ACCOUNT,
    defaultDirectory: (env) => join(homeOf(env), ".claude"),
    directoryVariable: "CLAUDE_CONFIG_DIR",
    signInFile: (directory) => join(directory, ".credentials.json"),
    // A sign-in leaves its owner's name in the state file, and a sign-out takes it away.
    usesKeyring: (directory, env) =>
      system.name === "macos" && "oauthAccount" in stateOf(directory, env),
    installFolders: [".claude/local"],
    signInArgs: ["auth", "login"],
    setUp: CLAUDE_SET_UP,
    // An agent's child would else take the default account's memory to a directory of the user's.
    credentialVariables: [...CREDENTIAL_VARIABLES, MEMORY_VARIABLE],
  },
  // The usage call allows about 30 requests in any hour, and the CLI caches it for a minute.
  polling: {
    idleEvery: 5 * MINUTE,
    busyEvery: 3 * MINUTE,
    urgentEvery: 70 * SECOND,
    perHour: 28,
    timeout: 20 * SECOND,
    atOnce: 3,
  },
  loadReader: () => import("./reader.ts"),
  loadTokenLogs: () => import("./token-logs.ts"),
  loadBatchTarget: () => import("./batch.ts"),
  loadConversations: () => import("./conversations.ts"),
  loadHistory: () => import("./history.ts"),
  loadHeadless: () => import("./headless.ts"),
  loadMcpSetup: () => import("./mcp.ts"),
};
