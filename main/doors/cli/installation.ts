import { withNamesAsRead } from "#main/providers/variable-names.ts";
import type { Installation } from "#main/store/store.ts";
import { without } from "#main/system/environment.ts";

/** This process as a host of the core. The variable that made Electron act as Node is not passed on. */
export const installation: Installation = {
  env: withNamesAsRead(without(process.env, ["ELECTRON_RUN_AS_NODE"])),
  cliFolder: import.meta.dirname,
};
