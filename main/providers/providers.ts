import { invalidInput } from "#shared/operations/errors.ts";
import type { ProviderId } from "#shared/quota/provider.ts";
import { antigravity } from "./antigravity/antigravity.ts";
import { claude } from "./claude/claude.ts";
import { codex } from "./codex/codex.ts";
import { copilot } from "./copilot/copilot.ts";
import { cursor } from "./cursor/cursor.ts";
import { grok } from "./grok/grok.ts";
import { kimi } from "./kimi/kimi.ts";
import { opencode } from "./opencode/opencode.ts";
import type { Provider } from "./provider.ts";

export const PROVIDERS: readonly Provider[] = [
  claude,
  codex,
  grok,
  kimi,
  cursor,
  antigravity,
  opencode,
  copilot,
];

/** By id or by command, in any letter case. */
export function findProvider(name: string): Provider | undefined {
  return PROVIDERS.find(({ id, command }) => [id, command].includes(name.toLowerCase()));
}

export function providerOf(id: ProviderId): Provider {
  const provider = findProvider(id);
  if (provider) return provider;

  const known = PROVIDERS.map((other) => other.id).join(", ");
  throw invalidInput([{ field: "provider", message: `"${id}" cannot be watched (use ${known})` }]);
}
