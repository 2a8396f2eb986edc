import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ON_WINDOWS } from "./windows.ts";

export const REPO = fileURLToPath(new URL("../..", import.meta.url));
export const SPILLWAY_CLI = join(REPO, "out/cli/spillway.cjs");
export const REAL_CLIS = join(REPO, "e2e/real-clis/node_modules/.bin");
export const SYSTEM_PATH = ON_WINDOWS
  ? [join(process.env.SystemRoot ?? "", "System32")]
  : ["/usr/bin", "/bin"];
