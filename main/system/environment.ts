import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { system } from "./this-system.ts";

export type Env = Readonly<Record<string, string | undefined>>;

export function without(env: Env, names: readonly string[]): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}

export function homeOf(env: Env): string {
  return env[system.homeVariable] || homedir();
}

/** A shell can sit in a folder that was deleted, where `process.cwd()` throws. */
export function currentFolder(env: Env): string {
  try {
    return process.cwd();
  } catch {
    return env.PWD && isAbsolute(env.PWD) ? env.PWD : homeOf(env);
  }
}

/** A path that was typed where no shell has expanded its `~`. */
export function expandHome(path: string, env: Env): string {
  return path.replace(/^~(?=$|[/\\])/, () => homeOf(env));
}

/** Empty, "0" and "false" leave a switch off, as they do in the makers' CLIs. */
export function isOn(value: string | undefined): boolean {
  return value !== undefined && !["", "0", "false"].includes(value.toLowerCase());
}

/** Windows spells it `Path`, and a copy of the environment is no longer blind to case. */
export function pathVariable(env: Env): string {
  return "PATH" in env || !("Path" in env) ? "PATH" : "Path";
}
