import type { Provider } from "#main/providers/provider.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import type { Setting } from "#main/store/settings.ts";
import type { Store } from "#main/store/store.ts";
import type { Facts } from "#shared/rules/decision.ts";
import type { Rule } from "#shared/rules/rule.ts";
import { upgradeRule } from "#shared/rules/upgrade.ts";
import { storedControls } from "./stored-controls.ts";

export const QUOTA_RULES: Setting<Rule[]> = {
  key: "quotaRules",
  initial: [],
  upgrade: (rules) => rules.map(upgradeRule),
};

/** All that a decision rests on, as the store has it now. */
export function loadFacts(store: Store, providers?: readonly Provider[]): Facts {
  const now = Date.now();
  return {
    ...survey(store, providers),
    rules: store.settings.get(QUOTA_RULES),
    ...storedControls(store, now),
    now,
  };
}
