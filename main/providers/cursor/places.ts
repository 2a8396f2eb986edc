import { join } from "node:path";
import { type Env, homeOf } from "#main/system/environment.ts";

export function signInDirectory(env: Env, platform = process.platform): string {
  const home = homeOf(env);
  if (platform === "darwin") return join(home, ".cursor");
  if (platform === "win32") return join(env.APPDATA || join(home, "AppData", "Roaming"), "Cursor");
  return join(env.XDG_CONFIG_HOME || join(home, ".config"), "cursor");
}

/** Null where the keychain holds the token. */
export function tokenFile(directory: string, env: Env, platform = process.platform): string | null {
  const isInKeychain = platform === "darwin" && env.AGENT_CLI_CREDENTIAL_STORE !== "file";
  return isInKeychain ? null : join(directory, "auth.json");
}

export function configFile(env: Env, platform = process.platform): string {
  const xdg = platform === "linux" && env.XDG_CONFIG_HOME && join(env.XDG_CONFIG_HOME, "cursor");
  return join(env.CURSOR_CONFIG_DIR || xdg || join(homeOf(env), ".cursor"), "cli-config.json");
}
