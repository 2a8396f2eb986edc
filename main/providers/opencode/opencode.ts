import { join } from "node:path";
import { homeOf } from "#main/system/environment.ts";
import { statOf } from "#main/system/files.ts";
import { type Provider, USUAL_POLLING } from "../provider.ts";
import { opencodeLaunch } from "./launch.ts";
import { FAMILIES, opencodeModelLogic } from "./models.ts";

/** OpenCode may take its default model from any maker whose key it finds. These are the usual ones. */
const KEY_VARIABLES =
  `ANTHROPIC DEEPSEEK GEMINI GOOGLE GOOGLE_GENERATIVE_AI GROQ MISTRAL MOONSHOT OPENAI
  OPENCODE OPENROUTER XAI ZHIPU`
    .split(/\s+/)
    .map((maker) => `${maker}_API_KEY`);

export const opencode: Provider = {
  id: "opencode",
  name: "OpenCode",
  command: "opencode",
  sign: "code",
  windows: ["session", "weekly", "monthly"],
  pools: [],
  families: FAMILIES,
  efforts: ["low", "high", "max"],
  accountModel: "plans",
  canMoveRunning: false,
  testedVersions: ["1.19.5"],
  noUpdateEnv: { OPENCODE_DISABLE_AUTOUPDATE: "1" },
  modelLogic: opencodeModelLogic,
  launch: opencodeLaunch,
  layout: {
    builtIn: [
      { id: "go", label: "Go" },
      { id: "zai", label: "Z.AI Coding Plan" },
    ],
    defaultDirectory: (env) =>
      join(env.XDG_DATA_HOME || join(homeOf(env), ".local", "share"), "opencode"),
    directoryVariable: null,
    // Version 2 keeps its keys in a database, which every session writes to.
    signInFile: (directory) =>
      statOf(join(directory, "auth.json")) ? join(directory, "auth.json") : null,
    signInArgs: ["auth", "login"],
    installFolders: [".opencode/bin"],
    credentialVariables: ["OPENCODE_AUTH_CONTENT", ...KEY_VARIABLES],
  },
  polling: USUAL_POLLING,
  loadReader: () => import("./reader.ts"),
  loadTokenLogs: () => import("./token-logs.ts"),
  loadBatchTarget: () => import("./batch.ts"),
  loadMcpSetup: () => import("./mcp.ts"),
};
