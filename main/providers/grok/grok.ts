import { ONE_DEFAULT_ACCOUNT, type Provider, USUAL_POLLING } from "../provider.ts";
import { defaultDirectory } from "./config.ts";
import { grokLaunch } from "./launch.ts";
import { grokLimits } from "./limits.ts";
import { EFFORTS, FAMILIES, grokModelLogic } from "./models.ts";
import { GROK_SET_UP } from "./set-up.ts";
import { CREDENTIAL_VARIABLES, signInFile } from "./sign-in.ts";

export const grok: Provider = {
  id: "grok",
  name: "Grok",
  command: "grok",
  sign: "slash",
  windows: ["weekly", "monthly"],
  pools: [],
  families: FAMILIES,
  efforts: EFFORTS,
  accountModel: "many",
  canMoveRunning: true,
  testedVersions: ["1.0.41"],
  noUpdateEnv: { GROK_DISABLE_AUTOUPDATER: "1" },
  modelLogic: grokModelLogic,
  launch: grokLaunch,
  layout: {
    builtIn: ONE_DEFAULT_ACCOUNT,
    defaultDirectory,
    directoryVariable: "GROK_HOME",
    signInFile,
    signInArgs: ["login"],
    installFolders: [".grok/bin"],
    setUp: GROK_SET_UP,
    secondName: "agent",
    credentialVariables: CREDENTIAL_VARIABLES,
  },
  polling: USUAL_POLLING,
  limitTraces: grokLimits,
  loadReader: () => import("./reader.ts"),
  loadTokenLogs: () => import("./token-logs.ts"),
  loadBatchTarget: () => import("./batch.ts"),
  loadConversations: () => import("./conversations.ts"),
  loadMcpSetup: () => import("./mcp.ts"),
};
