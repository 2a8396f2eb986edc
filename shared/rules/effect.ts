import type { AccountId } from "../quota/account.ts";
import { ACTS_ON, asLaunchRule, isLaunchRule, targetOf } from "./actions.ts";
import { watchedAccounts } from "./condition.ts";
import { decideLaunch } from "./decide.ts";
import type { Decision, Facts, Launch, LaunchProbe, Obstacle } from "./decision.ts";
import { destinationOfRule } from "./destination.ts";
import { offList } from "./folder.ts";
import { judgeRule, providerFacts } from "./judge-rule.ts";
import { decideMove, type MoveObstacle } from "./move.ts";
import type { LaunchRule, Rule } from "./rule.ts";
import { ORIGINS } from "./vocabulary.ts";

/** What only the machine can tell of a launch that nobody has made. */
export interface Machine {
  /** What the provider's bare command would be, typed by hand. */
  plainLaunch(provider: string): Launch;
  probeFor(launch: Launch): LaunchProbe;
  /** Why a rule's trigger cannot run. */
  triggerTrouble(rule: Rule): string | null;
}

/** What a rule whose condition is met would really do. */
export type Effect =
  | { kind: "acts" }
  /** It leaves the `usual` launch alone, and takes one like `other`. */
  | { kind: "acts-on-some"; usual: Launch; other: Launch }
  | { kind: "outranked"; by: Rule }
  | { kind: "overridden" }
  | { kind: "stuck"; obstacle: MoveObstacle }
  /** No launch draws on the gauge, or the rule sends each to where it is. */
  | { kind: "changes-nothing" };

export function hasEffect({ kind }: Effect): boolean {
  return kind === "acts" || kind === "acts-on-some";
}

/** Asks the functions that decide launches and moves, so that what we show is what we would do. */
export class Effects {
  readonly #facts: Facts;
  readonly #machine: Machine;
  readonly #decisions = new Map<string, Decision>();

  constructor(facts: Facts, machine: Machine) {
    this.#facts = facts;
    this.#machine = machine;
  }

  /** For one of the rules in the facts. */
  of(rule: Rule): Effect {
    switch (ACTS_ON[rule.action.kind]) {
      case "launch":
        return this.#onLaunches(rule as LaunchRule);
      case "running-agent":
        return this.#onRunningAgents(rule);
      case "window": {
        const reason = this.#machine.triggerTrouble(rule);
        return reason ? stuck({ kind: "cannot-follow", reason }) : { kind: "acts" };
      }
    }
  }

  /** What would keep the usual launch from the rule's target, were the rule met now. */
  obstacleAhead(rule: Rule): Obstacle | null {
    if (!targetOf(rule.action)) return null;

    const launch = this.#usualLaunch(rule);
    const context = {
      launch,
      steps: [],
      facts: this.#facts,
      probe: this.#machine.probeFor(launch),
      consulted: new Set<AccountId>(),
    };
    // With no id, rules that act alike are one question to the machine.
    const unnamed = asLaunchRule({ ...rule, id: "" });
    const destination = destinationOfRule({ rule: unnamed, gauge: null }, context);
    return "obstacle" in destination ? destination.obstacle : null;
  }

  #onLaunches(rule: LaunchRule): Effect {
    const usual = this.#usualLaunch(rule);
    let failure: Effect | undefined;

    for (const launch of this.#launchesLike(usual)) {
      if (launch.ownSignIn || judgeRule(rule, launch, this.#facts).kind !== "met") continue;
      const effect = effectIn(this.#decide(launch), rule);
      if (effect.kind === "acts")
        return launch === usual ? effect : { kind: "acts-on-some", usual, other: launch };
      failure ??= effect;
    }
    return failure ?? { kind: "changes-nothing" };
  }

  #onRunningAgents(rule: Rule): Effect {
    const usual = this.#usualLaunch(rule);
    const alone = this.#facts.rules.filter((other) => other.id === rule.id || isLaunchRule(other));
    let failure: Effect | undefined;

    for (const { id: accountId } of watchedAccounts(rule.condition, this.#facts.accounts)) {
      const agent = {
        ...usual,
        accountId,
        barred: new Map(),
        cannotFollow: () => null,
        probe: this.#machine.probeFor({ ...usual, accountId }),
      };
      const own = decideMove(agent, { ...this.#facts, rules: alone });
      if (own.kind === "stay") continue;

      const decision = decideMove(agent, this.#facts);
      if (decision.kind === "move" && decision.rule.id === rule.id) return { kind: "acts" };
      if (decision.kind === "move") failure ??= { kind: "outranked", by: decision.rule };
      else if (own.kind === "stranded") failure ??= stuck(own.obstacle);
      else if (decision.kind === "stranded") failure ??= stuck(decision.obstacle);
    }
    return failure ?? { kind: "changes-nothing" };
  }

  /** A bare command, as far as the rule's own words leave it one. */
  #usualLaunch({ condition, action }: Rule): Launch {
    const plain = this.#machine.plainLaunch(condition.provider);
    const isOwnAccountOnly =
      condition.comparator === "reaches" && !providerFacts(this.#facts, condition.provider)?.plans;
    const scope = "scope" in action ? action.scope : "all";
    return {
      ...plain,
      accountId: (isOwnAccountOnly && condition.accountId) || plain.accountId,
      origin: scope === "all" ? plain.origin : scope,
    };
  }

  /** The usual launch, then those that differ from it in ways that a rule can tell apart. */
  *#launchesLike(usual: Launch): Generator<Launch> {
    yield usual;

    const { accounts, rules } = this.#facts;
    const provider = providerFacts(this.#facts, usual.provider);
    const own = accounts.filter(
      (account) =>
        account.provider === usual.provider &&
        !offList(usual.folder, { ...usual, accountId: account.id }),
    );
    const scopes = rules.filter(isLaunchRule).map(({ action }) => action.scope);
    const origins = ORIGINS.filter((origin) => scopes.includes(origin));
    // Two rules of one scope leave the other origins to a third.
    const spare = ORIGINS.filter((origin) => origins.length > 0 && !origins.includes(origin));
    const models = (provider?.families ?? []).map(
      ({ id }) => provider?.models.find(({ family }) => family === id)?.id ?? id,
    );
    const byPool = (provider?.pools ?? []).flatMap(
      ({ id }) => provider?.models.find((model) => provider.drawsOn(model.id, id, null))?.id ?? [],
    );

    for (const accountId of new Set([usual.accountId, ...own.map(({ id }) => id)]))
      for (const origin of new Set([usual.origin, ...origins, ...spare.slice(0, 1)]))
        for (const model of new Set([usual.model, ...models, ...byPool]))
          yield { ...usual, accountId, origin, model, ownSignIn: null };
  }

  #decide(launch: Launch): Decision {
    const key = [launch.provider, launch.accountId, launch.origin, launch.model].join();
    const decision =
      this.#decisions.get(key) ?? decideLaunch(launch, this.#facts, this.#machine.probeFor(launch));
    this.#decisions.set(key, decision);
    return decision;
  }
}

function effectIn({ steps, block, trace, folderObstacle }: Decision, { id }: Rule): Effect {
  if ([...steps, block].some((acted) => acted?.rule?.id === id)) return { kind: "acts" };

  const verdict = trace.find(({ rule }) => rule.id === id);
  if (verdict?.kind === "skipped") return stuck(verdict.obstacle);
  if (verdict?.kind === "met") return { kind: "changes-nothing" };
  if (folderObstacle) return stuck(folderObstacle);
  if (steps.some((step) => step.rule === null && !step.isForFolder)) return { kind: "overridden" };

  const winner = trace.find(({ kind }) => kind === "met")?.rule;
  return winner ? { kind: "outranked", by: winner } : { kind: "overridden" };
}

function stuck(obstacle: MoveObstacle): Effect {
  return { kind: "stuck", obstacle };
}
