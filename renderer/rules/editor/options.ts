import type { ProviderListing } from "#shared/operations/accounts.ts";
import { WINDOWS } from "#shared/quota/gauge.ts";
import type { Labelled, ProviderInfo } from "#shared/quota/provider.ts";
import { accountLabel, WINDOW_LABELS } from "#shared/quota/words.ts";
import { targetOf } from "#shared/rules/actions.ts";
import type { Action, Threshold } from "#shared/rules/rule.ts";
import { BLANK_ACTIONS } from "#shared/rules/templates.ts";
import { ACTION_LABELS } from "#shared/rules/vocabulary.ts";
import { type Option, optionsOf } from "../../ui/select.tsx";
import type { ActionChoice } from "./edits.ts";

/** People look for these, so the list says why they are missing. */
const WITHOUT_GAUGES = ["Aider", "Amp", "Gemini CLI"];

export function offered<Value>(
  value: Value,
  label: string,
  whyNot: string | undefined,
): Option<Value> {
  return { value, label, hint: whyNot, isDisabled: whyNot !== undefined };
}

/** Why a provider has no other account to add or to go to. */
export function whyOneAccount({ name, accountModel }: ProviderInfo): string {
  return accountModel === "plans"
    ? `${name}'s plan goes with the model`
    : `${name} has one sign-in per machine`;
}

export function absence({ enabled, installed }: ProviderListing): string | undefined {
  if (!enabled) return "Switched off in Settings";
  return installed ? undefined : "Not installed";
}

export function watchOptions(providers: readonly ProviderListing[]): Option<string>[] {
  return [
    ...providers.map((each) => ({ value: each.id, label: each.name, hint: absence(each) })),
    ...WITHOUT_GAUGES.map((name) => offered(name, name, "cannot be watched")),
  ];
}

export function targetOptions(providers: readonly ProviderListing[]): Option<string>[] {
  return providers.map((each) => offered(each.id, each.name, absence(each)));
}

/** Null first, then the items. A chosen one that is not among them is still shown. */
export function labelledOptions(
  items: readonly Labelled[],
  chosen: string | null,
  { none, missing }: { none: string; missing: string },
): Option<string | null>[] {
  const isMissing = chosen !== null && !items.some(({ id }) => id === chosen);
  return [
    { value: null, label: none },
    ...items.map(({ id, label }) => ({ value: id, label })),
    ...(isMissing ? [{ value: chosen, label: chosen, hint: missing }] : []),
  ];
}

export function accountOptions(
  provider: ProviderInfo,
  chosen: string | null,
  none: string,
): Option<string | null>[] {
  return labelledOptions(provider.accounts, chosen, { none, missing: "Choose another" }).map(
    (option) =>
      option.value ? { ...option, label: accountLabel(provider, option.value) } : option,
  );
}

export function windowOptions({ name, windows }: ProviderInfo): Option<Threshold["window"]>[] {
  return (["any", ...WINDOWS] as const).map((window) => {
    const exists = window === "any" || windows.includes(window);
    return offered(window, WINDOW_LABELS[window], exists ? undefined : `${name} has none`);
  });
}

export function actionOptions(watched: ProviderInfo): Option<ActionChoice>[] {
  const cannotHandOver = `${watched.name}'s conversations cannot go to another CLI`;
  return [
    ...optionsOf(ACTION_LABELS).map(({ value, label }) =>
      offered(value, label, whyNotAction(value, watched)),
    ),
    offered(
      "hand-over",
      "Hand running agents to another CLI",
      watched.canHandOver ? undefined : cannotHandOver,
    ),
  ];
}

function whyNotAction(kind: Action["kind"], watched: ProviderInfo): string | undefined {
  if (!targetOf(BLANK_ACTIONS[kind])?.changesAccount) return undefined;
  if (watched.accountModel !== "many") return whyOneAccount(watched);
  if (kind === "reroute-account" || watched.canMoveRunning) return undefined;
  return `${watched.name} cannot take a conversation to another account`;
}
