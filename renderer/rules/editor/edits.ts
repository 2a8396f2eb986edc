import { type Catalog, providerIn, type ProviderInfo } from "#shared/quota/provider.ts";
import { targetOf } from "#shared/rules/actions.ts";
import { modelMapByTier } from "#shared/rules/models.ts";
import type { Action, ActionOf, Threshold } from "#shared/rules/rule.ts";
import { anyGaugeReaches, BLANK_ACTIONS, type Draft } from "#shared/rules/templates.ts";

export type Change = ActionOf<"adjust-launch" | "switch-running">;

/** A hand-over is a move rule, and its own choice: it sends a conversation to another company. */
export type ActionChoice = Action["kind"] | "hand-over";

export function choiceOf(action: Action): ActionChoice {
  return action.kind === "switch-running" && action.provider !== null ? "hand-over" : action.kind;
}

export function chooseAction(
  action: Action,
  choice: ActionChoice,
  watched: ProviderInfo,
  catalog: Catalog,
): Action {
  if (choice === choiceOf(action)) return action;

  const move = BLANK_ACTIONS["switch-running"];
  if (choice === "hand-over") {
    const others = catalog.filter(({ id }) => id !== watched.id);
    const target = others.find(({ accounts }) => accounts.length > 0) ?? others[0];
    return { ...move, provider: target?.id ?? null };
  }
  // Its provider and models would turn a move into a hand-over.
  if (choice === "switch-running" && !targetOf(action)?.changesAccount) return move;
  return switchAction(action, choice);
}

export function blankDraft(catalog: Catalog): Draft {
  const watched = catalog.find(({ accounts }) => accounts.length > 0) ?? catalog[0];
  return {
    name: "",
    enabled: true,
    condition: anyGaugeReaches(watched?.id ?? "", 90),
    action: BLANK_ACTIONS["block-launch"],
  };
}

export function firstSecondCondition({ windows }: ProviderInfo): Threshold {
  return { window: windows.at(-1) ?? "any", comparator: "drops-under", percent: 50 };
}

/** Watches another provider, and lets go of all that belonged to the last one. */
export function watchProvider(draft: Draft, watched: ProviderInfo, catalog: Catalog): Draft {
  const { condition, action } = draft;
  if (watched.id === condition.provider) return draft;

  const fit = <T extends Threshold>(threshold: T): T =>
    threshold.window === "any" || watched.windows.includes(threshold.window)
      ? threshold
      : { ...threshold, window: "any" };

  const { window, comparator, percent } = fit(condition);
  return {
    ...draft,
    condition: {
      window,
      comparator,
      percent,
      withinMinutesOfReset: condition.withinMinutesOfReset,
      provider: watched.id,
      accountId: null,
      pool: null,
      second: condition.second && fit(condition.second),
    },
    action: follow(action, condition.provider, watched, catalog),
  };
}

function follow(action: Action, before: string, watched: ProviderInfo, catalog: Catalog): Action {
  if (choiceOf(action) === "hand-over")
    return chooseAction(BLANK_ACTIONS["block-launch"], "hand-over", watched, catalog);
  if ("accountId" in action) return { ...action, accountId: null };
  if (action.kind !== "adjust-launch") return action;

  const elsewhere = action.provider !== before && providerIn(catalog, action.provider ?? "");
  const moved = launchOn(action, watched, elsewhere || watched);
  return elsewhere ? { ...moved, model: action.model, effort: action.effort } : moved;
}

/** Models and efforts are one provider's, and so is the consent to leave its deny rules behind. */
export function launchOn(action: Change, watched: ProviderInfo, target: ProviderInfo): Change {
  return {
    ...action,
    ...("accountId" in action && { accountId: null }),
    provider: target.id === watched.id ? null : target.id,
    model: null,
    effort: null,
    modelMap: action.modelMap && modelMapByTier(watched, target),
    acceptTargetSettings: false,
  };
}

/** Another action, with the settings that both have. Leave to bill is never carried along. */
export function switchAction(action: Action, kind: Action["kind"]): Action {
  if (kind === action.kind) return action;

  const blank: Action = BLANK_ACTIONS[kind];
  const kept = Object.entries(action).filter(
    ([field]) => field in blank && field !== "kind" && field !== "allowPaid",
  );
  return { ...blank, ...Object.fromEntries(kept) };
}
