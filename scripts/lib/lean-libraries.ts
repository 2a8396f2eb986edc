import { resolve } from "node:path";

/** Files of ours that stand for libraries which are slow to load, in the command and in the app. */
export const LEAN_LIBRARIES = [
  { find: /^@photostructure\/sqlite$/, replacement: resolve("main/doors/cli/bare-sqlite.ts") },
  { find: /^json5$/, replacement: resolve("main/doors/cli/lazy-json5.ts") },
];
