import type { Reading } from "../quota/account.ts";
import type { ProviderId, ProviderInfo } from "../quota/provider.ts";
import { ACTS_ON, targetOf } from "./actions.ts";
import type { Facts } from "./decision.ts";
import type { Action, Rule } from "./rule.ts";
import { anyGaugeReaches, BLANK_ACTIONS } from "./templates.ts";

const NEARLY_SPENT = 99;

/** One of the rules that working on through a limit takes. */
export interface KeepWorkingPart {
  rule: Rule;
  /** The stored rules that do its job, whether or not they are switched on. */
  standIns: Rule[];
  isInPlace: boolean;
}

/** For each CLI that is signed in: a spare account first, then another CLI, else the reset. */
export function keepWorkingParts({ providers, accounts, rules }: Facts): KeepWorkingPart[] {
  const subscriptionsOf = ({ id }: ProviderInfo): number =>
    accounts.filter(
      ({ provider, failure }) =>
        provider === id &&
        !["signed-out", "api-key", "not-installed"].includes(failure?.kind ?? ""),
    ).length;
  const inUse = providers.filter((provider) => subscriptionsOf(provider) > 0);
  const readingsOf = (id: ProviderId): Reading[] =>
    accounts.flatMap(({ provider, reading }) => (provider === id && reading ? reading : []));
  const hasPlan = ({ id }: ProviderInfo): boolean =>
    readingsOf(id).length === 0 ||
    readingsOf(id).some(({ overage, gauges }) => !overage || gauges.length > 0);

  const wanted = inUse.flatMap((watched) => {
    const others = inUse.filter((provider) => provider !== watched);
    // No rule sends work to a CLI that would bill for all of it.
    const takers = others.some(hasPlan) ? others.filter(hasPlan) : others;
    const partner = takers.find(({ canHandOver }) => canHandOver) ?? takers[0];
    const hasSpare = watched.accountModel === "many" && subscriptionsOf(watched) > 1;
    return rulesFor(watched, hasSpare, partner);
  });
  return wanted.map((rule) => {
    const standIns = rules.filter((stored) => stored.id === rule.id || doesTheJobOf(stored, rule));
    const windows = standIns
      .filter(({ enabled }) => enabled)
      .map(({ condition }) => condition.window);
    // Rules on the session and the week never act on a seat that has only a monthly allowance.
    const shown = readingsOf(rule.condition.provider).flatMap(({ gauges }) => gauges);
    const needed = ["session", "weekly", ...shown.map(({ window }) => window)];
    const isInPlace =
      windows.includes("any") || needed.every((window) => windows.some((own) => own === window));
    return { rule, standIns, isInPlace };
  });
}

function rulesFor(
  watched: ProviderInfo,
  hasSpare: boolean,
  partner: ProviderInfo | undefined,
): Rule[] {
  const rule = (id: string, name: string, action: Action): Rule => ({
    id: `keep-${watched.id}-${id}`,
    name: `Keep ${watched.name} working: ${name}`,
    enabled: true,
    condition: anyGaugeReaches(watched.id, NEARLY_SPENT),
    action,
  });
  const move = BLANK_ACTIONS["switch-running"];
  const rules: Rule[] = [];

  if (hasSpare) rules.push(rule("redirect", "launch on a spare", BLANK_ACTIONS["reroute-account"]));
  if (watched.canMoveRunning && (hasSpare || !partner || !watched.canHandOver))
    rules.push(rule("move", hasSpare ? "move to a spare" : "wait for the reset", move));
  if (!partner) return rules;

  const provider = partner.id;
  rules.push(
    rule("launch", `launch on ${partner.name}`, { ...BLANK_ACTIONS["adjust-launch"], provider }),
  );
  if (watched.canHandOver)
    rules.push(rule("hand-over", `hand over to ${partner.name}`, { ...move, provider }));
  return rules;
}

function doesTheJobOf({ condition, action }: Rule, wanted: Rule): boolean {
  const watchesAll =
    condition.provider === wanted.condition.provider &&
    condition.comparator === "reaches" &&
    [condition.accountId, condition.pool, condition.second, condition.withinMinutesOfReset].every(
      (narrowing) => narrowing === null,
    );
  const staysOnItsCli = (each: Action): boolean =>
    [null, condition.provider].includes(targetOf(each)?.provider ?? null);
  return (
    watchesAll &&
    action.kind === wanted.action.kind &&
    (!("scope" in action) || action.scope === "all") &&
    staysOnItsCli(action) === staysOnItsCli(wanted.action)
  );
}

/** The stored rules with every part in place. None is added twice. */
export function withKeepWorking(rules: readonly Rule[], parts: readonly KeepWorkingPart[]): Rule[] {
  let result = [...rules];
  for (const [index, { rule, standIns, isInPlace }] of parts.entries()) {
    if (isInPlace) continue;

    const resting = standIns.find(
      ({ id, condition }) => id === rule.id || condition.window === "any",
    );
    if (resting) {
      const condition = { ...resting.condition, window: "any" as const };
      result = result.map((each) =>
        each.id === resting.id ? { ...each, condition, enabled: true } : each,
      );
      continue;
    }
    // A spare account is tried before another CLI, also where that rule came first.
    const later = parts
      .slice(index + 1)
      .filter((part) => part.rule.condition.provider === rule.condition.provider)
      .flatMap((part) => part.standIns.map(({ id }) => id));
    const place = result.findIndex(({ id }) => later.includes(id));
    result.splice(place === -1 ? result.length : place, 0, rule);
  }
  return result;
}

/** The providers whose new launches or running agents are covered, but not both. */
export function halfCovered(
  parts: readonly KeepWorkingPart[],
): { provider: string; lacks: "launch" | "running-agent" }[] {
  const providers = new Set(parts.map(({ rule }) => rule.condition.provider));
  return [...providers].flatMap((provider) => {
    const halves = (["launch", "running-agent"] as const).map((half) => {
      const own = parts.filter(
        ({ rule }) => rule.condition.provider === provider && ACTS_ON[rule.action.kind] === half,
      );
      return {
        half,
        isPossible: own.length > 0,
        isCovered: own.some(({ isInPlace }) => isInPlace),
      };
    });
    const lacking = halves.find(({ isPossible, isCovered }) => isPossible && !isCovered);
    return lacking && halves.some(({ isCovered }) => isCovered)
      ? { provider, lacks: lacking.half }
      : [];
  });
}
