import { SECOND } from "#shared/time.ts";
import { ONE_DEFAULT_ACCOUNT, type Provider, USUAL_POLLING } from "../provider.ts";
import { cursorLaunch, KEY_VARIABLES } from "./launch.ts";
import { cursorModelLogic, FAMILIES } from "./models.ts";
import { signInDirectory, tokenFile } from "./places.ts";

export const cursor: Provider = {
  id: "cursor",
  name: "Cursor",
  command: "cursor-agent",
  sign: "box",
  windows: ["monthly"],
  pools: [
    { id: "included", label: "Included usage" },
    { id: "auto", label: "Auto usage" },
    { id: "api", label: "API usage" },
  ],
  families: FAMILIES,
  efforts: [],
  accountModel: "one",
  canMoveRunning: false,
  testedVersions: [],
  noUpdateEnv: {},
  modelLogic: cursorModelLogic,
  launch: cursorLaunch,
  layout: {
    builtIn: ONE_DEFAULT_ACCOUNT,
    defaultDirectory: (env) => signInDirectory(env),
    sharesDirectory: true,
    directoryVariable: null,
    signInFile: (directory, env) => tokenFile(directory, env),
    signInArgs: ["login"],
    installFolders: ["AppData/Local/cursor-agent"],
    secondName: "agent",
    credentialVariables: KEY_VARIABLES,
  },
  // Time for a person to answer the keychain's question.
  polling: { ...USUAL_POLLING, timeout: 45 * SECOND },
  loadReader: () => import("./reader.ts"),
  loadBatchTarget: () => import("./batch.ts"),
};
