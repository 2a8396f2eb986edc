import { allHandled } from "../all-handled.ts";
import { isLaunchRule, targetOf } from "./actions.ts";
import type { Condition, LaunchAction, Rule } from "./rule.ts";

/** The rule above this one that leaves it nothing. One that is not stored yet counts as the last. */
export function hiderOf(rule: Rule, rules: readonly Rule[]): Rule | undefined {
  const index = rules.findIndex(({ id }) => id === rule.id);
  return rules.slice(0, index === -1 ? undefined : index).find((earlier) => hides(earlier, rule));
}

/** Whether `earlier` wins every launch that `later` could ever take. When unsure, it does not. */
export function hides(earlier: Rule, later: Rule): boolean {
  if (!earlier.enabled || !isLaunchRule(earlier) || !isLaunchRule(later)) return false;

  const { scope, launchModels } = earlier.action;
  return (
    (scope === "all" || scope === later.action.scope) &&
    (launchModels === "all" || later.action.launchModels === "pool") &&
    isImpliedBy(earlier.condition, later.condition) &&
    isNeverSkippedAlone(earlier.action, later.action)
  );
}

/** A rule below a redirect or a change is its fallback, unless both go to the same place. */
function isNeverSkippedAlone(earlier: LaunchAction, later: LaunchAction): boolean {
  const target = (action: LaunchAction): string =>
    JSON.stringify({ ...action, scope: null, launchModels: null });
  return targetOf(earlier) === null || target(earlier) === target(later);
}

function isImpliedBy(wide: Condition, narrow: Condition): boolean {
  const { provider, accountId, pool, window, comparator, percent, ...rest } = wide;
  const { withinMinutesOfReset, second, ...unhandled } = rest;
  allHandled(unhandled);

  const isSameKind =
    provider === narrow.provider &&
    comparator === narrow.comparator &&
    (withinMinutesOfReset ?? Infinity) >= (narrow.withinMinutesOfReset ?? Infinity) &&
    (second === null ||
      (pool === narrow.pool && JSON.stringify(second) === JSON.stringify(narrow.second)));
  if (!isSameKind) return false;

  if (comparator === "drops-under") {
    const watchesTheSame = (["accountId", "pool", "window"] as const).every(
      (key) => wide[key] === narrow[key],
    );
    return watchesTheSame && percent >= narrow.percent;
  }
  return (
    percent <= narrow.percent &&
    [null, narrow.accountId].includes(accountId) &&
    [null, narrow.pool].includes(pool) &&
    ["any", narrow.window].includes(window)
  );
}
