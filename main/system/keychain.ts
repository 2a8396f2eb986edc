// The macOS Keychain, where several CLIs keep their sign-ins. Other systems have no such file.
import { join } from "node:path";
import { type Env, homeOf } from "./environment.ts";
import { findPrograms } from "./find-program.ts";

/** Always named, so that a run under another home never opens the user's own. */
export function loginKeychain(env: Env): string {
  return join(homeOf(env), "Library/Keychains/login.keychain-db");
}

/** The system's own, whatever the user has on PATH. */
export function securityTool(env: Env): string {
  return findPrograms("security", { ...env, PATH: "/usr/bin" }, [])[0] ?? "security";
}
