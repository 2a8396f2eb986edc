import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { REAL_CLIS } from "../paths.ts";

export const COPILOT_PACKAGES = join(REAL_CLIS, "../.cache/copilot");

/** It would unpack 235 MB into every throwaway home, and in a test's time. */
export function unpackedCopilot(): string {
  const program = join(REAL_CLIS, "copilot");
  const env = { COPILOT_SEA_EXTRACT_ONLY: "1", COPILOT_PKG_CACHE_HOME: COPILOT_PACKAGES };
  execFileSync(process.execPath, [program], { env: { ...env, HOME: COPILOT_PACKAGES } });
  return program;
}
