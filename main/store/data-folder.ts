import { join, resolve } from "node:path";
import { type Env, homeOf } from "#main/system/environment.ts";

export function dataFolder(env: Env, platform = process.platform): string {
  if (env.SPILLWAY_HOME) return resolve(env.SPILLWAY_HOME);

  // XDG_CONFIG_HOME is left out on purpose: cron and desktop icons do not see what a shell
  // exports, and would then obey another, empty set of rules.
  const home = homeOf(env);
  if (platform === "darwin") return join(home, "Library", "Application Support", "Spillway");
  if (platform === "win32")
    return join(env.APPDATA || join(home, "AppData", "Roaming"), "Spillway");
  return join(home, ".config", "spillway");
}
