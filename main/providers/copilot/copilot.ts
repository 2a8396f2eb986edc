import { MINUTE } from "#shared/time.ts";
import { ONE_DEFAULT_ACCOUNT, type Provider, USUAL_POLLING } from "../provider.ts";
import { defaultDirectory, stateFile } from "./config.ts";
import { copilotLaunch } from "./launch.ts";
import { copilotModelLogic, EFFORTS, FAMILIES } from "./models.ts";
import { isGoProgram } from "./namesake.ts";
import { COPILOT_SET_UP } from "./set-up.ts";
import { isPassedOver, OTHER_BACK_ENDS, TOKEN_VARIABLES } from "./variables.ts";

export const copilot: Provider = {
  id: "copilot",
  name: "Copilot",
  command: "copilot",
  sign: "glasses",
  windows: ["monthly"],
  pools: [],
  families: FAMILIES,
  efforts: EFFORTS,
  accountModel: "many",
  canMoveRunning: true,
  testedVersions: ["1.0.102"],
  // The variable that stops an update would also have it name the version that it was installed as.
  noUpdateEnv: {},
  modelLogic: copilotModelLogic,
  launch: copilotLaunch,
  layout: {
    builtIn: ONE_DEFAULT_ACCOUNT,
    defaultDirectory,
    directoryVariable: "COPILOT_HOME",
    // It names the login even where a keyring holds the token.
    signInFile: stateFile,
    signInArgs: ["login"],
    isNamesake: isGoProgram,
    setUp: COPILOT_SET_UP,
    credentialVariables: [...TOKEN_VARIABLES, ...OTHER_BACK_ENDS],
    passesOver: isPassedOver,
  },
  // The first start of each version unpacks it, which can take a quarter of a minute.
  polling: { ...USUAL_POLLING, timeout: MINUTE },
  loadReader: () => import("./reader.ts"),
  loadTokenLogs: () => import("./token-logs.ts"),
  loadBatchTarget: () => import("./batch.ts"),
  loadConversations: () => import("./conversations.ts"),
  loadHistory: () => import("./history.ts"),
  loadHeadless: () => import("./headless.ts"),
  loadMcpSetup: () => import("./mcp.ts"),
};
