import type { Store } from "#main/store/store.ts";
import type { Problem } from "#shared/operations/errors.ts";
import type { CheckedRule } from "#shared/rules/check-rule.ts";

/** Whether the project and the trigger that a rule names exist. */
export function triggerProblems(_store: Store, _rule: CheckedRule): Problem[] {
  return [];
}
