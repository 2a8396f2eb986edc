// What the rest of the code asks about an action. A new kind does not compile until it answers.
import type { AccountId } from "../quota/account.ts";
import type { ProviderId } from "../quota/provider.ts";
import { ACTION_DEFAULTS } from "./defaults.ts";
import type { Action, LaunchRule, ModelRow, Rule } from "./rule.ts";
import type { AccountPick } from "./vocabulary.ts";

/** What each kind acts on, and so who carries it out. */
export const ACTS_ON = {
  "block-launch": "launch",
  "reroute-account": "launch",
  "adjust-launch": "launch",
  "run-trigger": "window",
  "switch-running": "running-agent",
} as const satisfies Record<Action["kind"], string>;

/** Also true of what `asLaunchRule` gives. */
export function isLaunchRule(rule: Rule): rule is LaunchRule {
  return ACTS_ON[rule.action.kind] === "launch" || "scope" in rule.action;
}

/** Where an action sends work. Each null leaves that part as it is. */
export interface Target {
  /** Whether it looks for another account of the watched provider. */
  changesAccount: boolean;
  /** With `changesAccount`, null is whichever account is best. */
  accountId: AccountId | null;
  pick: AccountPick;
  provider: ProviderId | null;
  model: string | null;
  effort: string | null;
  modelMap: readonly ModelRow[] | null;
  allowPaid: boolean;
  acceptTargetSettings: boolean;
}

const AS_IT_IS = {
  accountId: null,
  pick: "most-room",
  provider: null,
  model: null,
  effort: null,
  modelMap: null,
  acceptTargetSettings: false,
} as const;

/** Null for an action that sends work nowhere. */
export function targetOf(action: Action): Target | null {
  switch (action.kind) {
    case "block-launch":
    case "run-trigger":
      return null;
    case "reroute-account":
      return { changesAccount: true, ...AS_IT_IS, ...action };
    case "switch-running":
      return { changesAccount: action.provider === null, ...action };
    case "adjust-launch":
      return { changesAccount: false, ...AS_IT_IS, ...action };
  }
}

/** A launch action with nowhere to send the launch refuses it. */
export function isBlock(rule: Rule): boolean {
  return isLaunchRule(rule) && targetOf(rule.action) === null;
}

/** The other CLI that a rule sends work to, if it does. */
export function otherProviderOf({
  condition,
  action,
}: Pick<Rule, "condition" | "action">): ProviderId | null {
  const provider = targetOf(action)?.provider ?? null;
  return provider === condition.provider ? null : provider;
}

/** Whether it takes a running conversation to another CLI. */
export function isHandOver(rule: Pick<Rule, "condition" | "action">): boolean {
  return ACTS_ON[rule.action.kind] === "running-agent" && otherProviderOf(rule) !== null;
}

/** A move needs a place to go as a launch does, and is put to the same questions in this form. */
export function asLaunchRule(rule: Rule): LaunchRule {
  return { ...rule, action: { ...ACTION_DEFAULTS["block-launch"], ...rule.action } } as LaunchRule;
}
