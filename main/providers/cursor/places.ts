import { join } from "node:path";
import { type Env, homeOf } from "#main/system/environment.ts";
import { system } from "#main/system/this-system.ts";

export function signInDirectory(env: Env, on = system.name): string {
  const home = homeOf(env);
  if (on === "macos") return join(home, ".cursor");
  if (on === "windows") return join(env.APPDATA || join(home, "AppData", "Roaming"), "Cursor");
  return join(env.XDG_CONFIG_HOME || join(home, ".config"), "cursor");
}

/** Null where the keychain holds the token. */
export function tokenFile(directory: string, env: Env, on = system.name): string | null {
  const isInKeychain = on === "macos" && env.AGENT_CLI_CREDENTIAL_STORE !== "file";
  return isInKeychain ? null : join(directory, "auth.json");
}

export function configFile(env: Env, on = system.name): string {
  const xdg = on === "linux" && env.XDG_CONFIG_HOME && join(env.XDG_CONFIG_HOME, "cursor");
  return join(env.CURSOR_CONFIG_DIR || xdg || join(homeOf(env), ".cursor"), "cli-config.json");
}
