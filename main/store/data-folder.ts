import { resolve } from "node:path";
import { type Env, homeOf } from "#main/system/environment.ts";
import { system } from "#main/system/this-system.ts";

export function dataFolder(env: Env): string {
  return env.SPILLWAY_HOME ? resolve(env.SPILLWAY_HOME) : system.dataFolder(homeOf(env), env);
}
