import { memoize } from "es-toolkit";
import { triggerProblems, triggerWarnings } from "#main/policy/trigger-checks.ts";
import type { Restriction } from "#main/providers/customizations.ts";
import type { Provider } from "#main/providers/provider.ts";
import { findProvider } from "#main/providers/providers.ts";
import { SWITCHED_OFF } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import { homeOf } from "#main/system/environment.ts";
import { system } from "#main/system/this-system.ts";
import type { Problem } from "#shared/operations/errors.ts";
import type { RuleListing, RuleStatus, RuleWarning } from "#shared/operations/rules.ts";
import { providerName } from "#shared/quota/words.ts";
import { ACTS_ON, otherProviderOf, targetOf } from "#shared/rules/actions.ts";
import { obstacleWords } from "#shared/rules/decision-words.ts";
import type { Facts } from "#shared/rules/decision.ts";
import { Effects } from "#shared/rules/effect.ts";
import { hiderOf } from "#shared/rules/hides.ts";
import { problemsIn } from "#shared/rules/rule-problems.ts";
import type { Rule } from "#shared/rules/rule.ts";
import { ruleSentence, ruleTitle } from "#shared/rules/sentence.ts";
import { ruleStatus } from "#shared/rules/status.ts";
import { acceptCommand, restrictionWords, unenforceable } from "./carry-customizations.ts";
import { machineOf } from "./machine.ts";

/** The fields without which a rule cannot act. With an unlisted model or effort it still does. */
const NEEDED = /(provider|accountId|projectId|triggerId)$/;

/** Describes rules against one look at the machine, however many there are. */
export class RuleLister {
  readonly facts: Facts;
  readonly #store: Store;
  readonly #providersOff: string[];
  readonly #effects: Effects;
  readonly #lostBetween: (pair: [source: Provider, target: Provider]) => Restriction[];

  /** `cwd` is where a plain launch is taken to be typed. */
  constructor(store: Store, facts: Facts, cwd = homeOf(store.env)) {
    this.facts = facts;
    this.#store = store;
    this.#providersOff = store.settings.get(SWITCHED_OFF);
    this.#effects = new Effects(facts, machineOf(store, facts.accounts, cwd));
    this.#lostBetween = memoize(([source, target]) => unenforceable(store, source, target, cwd), {
      getCacheKey: (pair) => pair.map(({ id }) => id).join(),
    });
  }

  all(): RuleListing[] {
    return this.facts.rules.map((rule) => this.listing(rule));
  }

  listing(rule: Rule): RuleListing {
    const { rules, providers } = this.facts;
    const gone = [
      ...this.#switchedOff(rule),
      ...problemsIn(rule, providers),
      ...triggerProblems(this.#store, rule),
    ];
    const isBroken = gone.some(({ field }) => NEEDED.test(field));
    const status = this.status(rule);
    const looksFine = status.state === "idle" || status.state === "no-reading";
    return {
      ...rule,
      position: rules.findIndex(({ id }) => id === rule.id) + 1,
      title: ruleTitle(rule, providers),
      sentence: ruleSentence(rule, providers),
      status: isBroken && looksFine ? { ...status, state: "broken", text: "Needs repair" } : status,
      isInForce: rule.enabled && !isBroken,
      warnings:
        gone.length > 0
          ? gone.map(({ message }) => ({ kind: "target", message }))
          : this.warnings(rule).map((warning) => withRemedy(warning, rule)),
    };
  }

  #switchedOff(rule: Rule): Problem[] {
    const named = [rule.condition.provider, otherProviderOf(rule)];
    const off = this.#providersOff.filter((id) => named.includes(id));
    return off.map((id) => ({
      field: "provider",
      message: `${providerName(this.facts.providers, id)} is switched off in Settings`,
    }));
  }

  status(rule: Rule): RuleStatus {
    return ruleStatus(rule, this.facts, this.#effects);
  }

  warnings(rule: Rule): RuleWarning[] {
    const { rules, providers } = this.facts;
    const warnings: RuleWarning[] = [];

    const hider = hiderOf(rule, rules);
    if (hider) {
      const message = `Never acts: "${ruleTitle(hider, providers)}" comes first and takes all of its launches.`;
      warnings.push({ kind: "hidden", message });
    }

    // What a command cannot take along differs from launch to launch.
    const obstacle = this.#effects.obstacleAhead(rule);
    if (obstacle && obstacle.kind !== "cannot-follow") {
      const waits =
        ACTS_ON[rule.action.kind] === "running-agent" ? " Agents wait for the reset." : "";
      const message = `Has nowhere to go: ${obstacleWords(obstacle, this.facts)}.${waits}`;
      warnings.push({ kind: "target", message });
    }

    const unenforced = this.unenforcedBy(rule);
    if (unenforced) {
      const message = `${unenforced} This rule is skipped until you accept that.`;
      warnings.push({ kind: "source-settings", message });
    }
    if (ACTS_ON[rule.action.kind] === "running-agent" && !system.isPosix) {
      const message =
        "On Windows it moves only headless runs. When an agent in a terminal hits a limit, quit it and continue its conversation: the launch rules then send it on.";
      warnings.push({ kind: "system", message });
    }
    return [...warnings, ...triggerWarnings(this.#store, rule, this.facts)];
  }

  /** The restrictions that keep a rule from going to another CLI, as a sentence. */
  unenforcedBy(rule: Rule): string | null {
    const [source, target] = [rule.condition.provider, otherProviderOf(rule) ?? ""].map(
      findProvider,
    );
    if (!source || !target || targetOf(rule.action)?.acceptTargetSettings) return null;

    const lost = this.#lostBetween([source, target]);
    if (lost.length === 0) return null;
    return `${target.name} cannot enforce ${restrictionWords(lost, this.#store.env)}.`;
  }
}

/** Only a rule that is stored can be named in a command. The editor has a button instead. */
function withRemedy(warning: RuleWarning, { id }: Rule): RuleWarning {
  if (warning.kind !== "source-settings") return warning;
  return { ...warning, message: `${warning.message} To accept, run: ${acceptCommand(id)}` };
}
