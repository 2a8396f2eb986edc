import { MINUTE, SECOND } from "#shared/time.ts";
import { ONE_DEFAULT_ACCOUNT, type Provider } from "../provider.ts";
import { antigravityLaunch } from "./launch.ts";
import { antigravityModelLogic, FAMILIES } from "./models.ts";
import { defaultDirectory } from "./settings.ts";

export const antigravity: Provider = {
  id: "antigravity",
  name: "Antigravity",
  command: "agy",
  sign: "orbit",
  windows: ["session", "weekly"],
  pools: [
    { id: "gemini", label: "Gemini" },
    { id: "claude-gpt", label: "Claude and GPT" },
  ],
  families: FAMILIES,
  efforts: [],
  accountModel: "one",
  canMoveRunning: false,
  testedVersions: [],
  noUpdateEnv: { AGY_CLI_DISABLE_AUTO_UPDATE: "true" },
  modelLogic: antigravityModelLogic,
  launch: antigravityLaunch,
  layout: {
    builtIn: ONE_DEFAULT_ACCOUNT,
    defaultDirectory,
    directoryVariable: null,
    // Google's terms keep this sign-in for `agy` alone, so we do not even look for it.
    signInFile: () => null,
    signInArgs: [],
    installFolders: ["AppData/Local/agy/bin"],
    credentialVariables: [],
  },
  // Each reading starts the whole CLI, with the user's MCP servers.
  polling: {
    idleEvery: 10 * MINUTE,
    busyEvery: 3 * MINUTE,
    urgentEvery: 2 * MINUTE,
    perHour: 28,
    timeout: 90 * SECOND,
    atOnce: 1,
  },
  loadReader: () => import("./reader.ts"),
  loadBatchTarget: () => import("./batch.ts"),
};
