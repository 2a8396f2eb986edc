import { join } from "node:path";
import { homeOf } from "#main/system/environment.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import { ONE_DEFAULT_ACCOUNT, type Provider } from "../provider.ts";
import { codexLaunch } from "./launch.ts";
import { codexModelLogic, FAMILIES } from "./models.ts";

export const codex: Provider = {
  id: "codex",
  name: "Codex",
  command: "codex",
  windows: ["session", "daily", "weekly", "monthly"],
  pools: FAMILIES.map(({ id, label }) => ({ id, label })),
  families: FAMILIES,
  efforts: ["low", "medium", "high", "xhigh", "max", "ultra"],
  accountModel: "many",
  canMoveRunning: true,
  modelLogic: codexModelLogic,
  launch: codexLaunch,
  layout: {
    builtIn: ONE_DEFAULT_ACCOUNT,
    defaultDirectory: (env) => join(homeOf(env), ".codex"),
    directoryVariable: "CODEX_HOME",
    signInFile: (directory) => join(directory, "auth.json"),
    signInArgs: ["login"],
    sharedEntries: ["config.toml", "AGENTS.md", "hooks.json", "rules", "skills", "prompts"],
    credentialVariables: [
      "CODEX_API_KEY",
      "CODEX_ACCESS_TOKEN",
      "CODEX_SQLITE_HOME",
      "OPENAI_API_KEY",
    ],
  },
  // No limit is published. This stays near what other clients use.
  polling: {
    idleEvery: 5 * MINUTE,
    busyEvery: 2 * MINUTE,
    urgentEvery: MINUTE,
    perHour: 45,
    timeout: 20 * SECOND,
    atOnce: 3,
  },
  loadReader: () => import("./reader.ts"),
  loadBatchTarget: () => import("./batch.ts"),
  loadConversations: () => import("./conversations.ts"),
  loadMcpSetup: () => import("./mcp.ts"),
};
