import type { Env } from "#main/system/environment.ts";
import { system } from "#main/system/this-system.ts";

/** Ours, the makers', and those that name the user's folders. */
const READ_BY_US =
  /^((SPILLWAY|ANTHROPIC|CLAUDE|OPENAI|CODEX|XAI|GROK|KIMI|CURSOR|OPENCODE|COPILOT|GH|GITHUB|XDG)_.*|USERPROFILE|APPDATA)$/i;

/**
 * Windows is blind to the case of a variable's name, but a copy of the environment is not: we would
 * miss a key that the CLI sees. Other names stay as they are, since Git Bash tells them apart.
 */
export function withNamesAsRead(env: Env): Env {
  if (system.isPosix) return env;
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [
      READ_BY_US.test(name) ? name.toUpperCase() : name,
      value,
    ]),
  );
}
