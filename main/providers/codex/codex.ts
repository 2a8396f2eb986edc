import { join } from "node:path";
import { homeOf } from "#main/system/environment.ts";
import { ONE_DEFAULT_ACCOUNT, type Provider, USUAL_POLLING } from "../provider.ts";
import { usesKeyring } from "./config.ts";
import { codexLaunch } from "./launch.ts";
import { codexLimits } from "./limits.ts";
import { codexModelLogic, FAMILIES } from "./models.ts";
import { CODEX_SET_UP } from "./set-up.ts";

export const codex: Provider = {
  id: "codex",
  name: "Codex",
  command: "codex",
  sign: "prompt",
  windows: ["session", "daily", "weekly", "monthly"],
  pools: FAMILIES.map(({ id, label }) => ({ id, label })),
  families: FAMILIES,
  efforts: ["low", "medium", "high", "xhigh", "max", "ultra"],
  accountModel: "many",
  canMoveRunning: true,
  testedVersions: ["0.177.4"],
  noUpdateEnv: {},
  modelLogic: codexModelLogic,
  launch: codexLaunch,
  limitTraces: codexLimits,
  layout: {
    builtIn: ONE_DEFAULT_ACCOUNT,
    defaultDirectory: (env) => join(homeOf(env), ".codex"),
    directoryVariable: "CODEX_HOME",
    signInFile: (directory) => join(directory, "auth.json"),
    usesKeyring,
    signInArgs: ["login"],
    setUp: CODEX_SET_UP,
    credentialVariables: [
      "CODEX_API_KEY",
      "CODEX_ACCESS_TOKEN",
      "CODEX_SQLITE_HOME",
      "OPENAI_API_KEY",
    ],
  },
  polling: USUAL_POLLING,
  loadReader: () => import("./reader.ts"),
  loadTokenLogs: () => import("./token-logs.ts"),
  loadBatchTarget: () => import("./batch.ts"),
  loadConversations: () => import("./conversations.ts"),
  loadHistory: () => import("./history.ts"),
  loadHeadless: () => import("./headless.ts"),
  loadMcpSetup: () => import("./mcp.ts"),
};
