import { PROVIDERS } from "#main/providers/providers.ts";
import { type Env, pathVariable, without } from "#main/system/environment.ts";
import type { BatchSpec } from "#shared/operations/batches.ts";

/** A batch as it was asked for, with all that another process needs to carry it on. */
export interface Job extends BatchSpec {
  cwd: string;
  targetName: string;
  /** The endpoint as the items' hashes spell it, if not as `target` does. */
  hashedEndpoint?: string | undefined;
  /** The PATH, and the variables that choose an account. */
  variables: Env;
  /** The names of the variables that hold its keys. */
  secrets: string[];
}

export type Role = "target" | "reroute";

export function contextVariables(env: Env): string[] {
  return [pathVariable(env), ...PROVIDERS.flatMap(({ layout }) => layout.directoryVariable ?? [])];
}

/** Whichever process runs the job, it finds the same programs and the same accounts. */
export function environmentOf({ variables }: Job, env: Env): Env {
  return { ...without(env, contextVariables(env)), ...variables };
}

/** The first variable that the job needs for a key, and that this environment lacks. */
export function missingSecret({ secrets }: Job, env: Env): string | undefined {
  return secrets.find((name) => !env[name]);
}
