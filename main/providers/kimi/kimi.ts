import { MINUTE, SECOND } from "#shared/time.ts";
import { ONE_DEFAULT_ACCOUNT, type Provider, USUAL_POLLING } from "../provider.ts";
import { defaultDirectory, OTHER_BACK_ENDS, regionOf } from "./config.ts";
import { kimiLaunch } from "./launch.ts";
import { FAMILIES, kimiModelLogic } from "./models.ts";
import { KIMI_SET_UP } from "./set-up.ts";

export const kimi: Provider = {
  id: "kimi",
  name: "Kimi",
  command: "kimi",
  sign: "moon",
  windows: ["session", "weekly", "monthly"],
  pools: [],
  families: FAMILIES,
  efforts: ["low", "high", "max"],
  accountModel: "many",
  canMoveRunning: false,
  testedVersions: ["2.1.0"],
  noUpdateEnv: { KIMI_CODE_NO_AUTO_UPDATE: "1" },
  modelLogic: kimiModelLogic,
  launch: kimiLaunch,
  layout: {
    builtIn: ONE_DEFAULT_ACCOUNT,
    defaultDirectory,
    directoryVariable: "KIMI_CODE_HOME",
    signInFile: (directory) => regionOf(directory).tokenFile,
    signInArgs: ["login"],
    installFolders: [".kimi-code/bin"],
    setUp: KIMI_SET_UP,
    credentialVariables: OTHER_BACK_ENDS,
  },
  // An idle account's token has nearly always lapsed, and renewing it starts the CLI's server.
  polling: { ...USUAL_POLLING, idleEvery: 10 * MINUTE, timeout: 45 * SECOND, atOnce: 2 },
  loadReader: () => import("./reader.ts"),
  loadTokenLogs: () => import("./token-logs.ts"),
  loadBatchTarget: () => import("./batch.ts"),
};
