import { attempt } from "es-toolkit";
import type { Env } from "#main/system/environment.ts";
import type { Ban, Restriction } from "./customizations.ts";

/**
 * The `PreToolUse` hook that runs our guard. It never changes: variables say what to run and what
 * is forbidden. Exit 2 refuses the tool call, which is also what any failure must do.
 */
export const GUARD_COMMAND = `sh -c '(eval "\${SPILLWAY_GUARD:?}") || exit 2'`;

export function isForGuard({ kind }: Ban): boolean {
  return ["command", "commands", "hook", "mcp-tool", "tools"].includes(kind);
}

export function guardVariables(guard: string, bans: readonly Ban[]): Env {
  return { SPILLWAY_GUARD: guard, SPILLWAY_BANS: JSON.stringify(bans) };
}

export function bansInEnvironment(env: Env): Ban[] | null {
  return attempt(() => JSON.parse(env.SPILLWAY_BANS ?? "") as Ban[])[1];
}

export function cameWith(bans: Ban[] | null): Restriction[] {
  return bans ? [{ name: "the restrictions that it came with", file: null, bans }] : [];
}
