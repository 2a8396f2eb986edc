import { isDeepStrictEqual } from "node:util";
import { ActivityLog } from "#main/activity/activity-log.ts";
import { factsForLaunch } from "#main/launch/gate.ts";
import { RuleLister } from "#main/launch/rule-listings.ts";
import { RuleBook } from "#main/policy/rule-book.ts";
import type { Store } from "#main/store/store.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { type KeepWorking, keepWorkingOperations } from "#shared/operations/keep-working.ts";
import { otherProviderOf } from "#shared/rules/actions.ts";
import type { Facts } from "#shared/rules/decision.ts";
import { keepWorkingParts, withKeepWorking } from "#shared/rules/keep-working.ts";
import type { Rule } from "#shared/rules/rule.ts";
import type { Feature } from "../feature.ts";

export function keepWorkingFeature(store: Store): Feature<typeof keepWorkingOperations> {
  /** Every rule as it would be with the switch on, and those of them that the switch stands for. */
  function whenOn(facts: Facts): { all: Rule[]; own: Rule[] } {
    const all = withKeepWorking(facts.rules, keepWorkingParts(facts));
    const standIns = keepWorkingParts({ ...facts, rules: all }).flatMap((part) => part.standIns);
    return { all, own: all.filter((rule) => rule.enabled && standIns.includes(rule)) };
  }

  function describe(): KeepWorking {
    const facts = factsForLaunch(store);
    const { all, own } = whenOn(facts);
    const lister = new RuleLister(store, { ...facts, rules: all });
    const rules = own.map((rule) => ({
      ...lister.listing(rule),
      isSaved: facts.rules.includes(rule),
    }));
    const unenforced = own.flatMap((rule) => lister.unenforcedBy(rule) ?? []);
    const isOn = rules.length > 0 && rules.every(({ isSaved }) => isSaved);
    return { isOn, rules, unenforced: [...new Set(unenforced)] };
  }

  return {
    operations: keepWorkingOperations,
    handlers: {
      keep_working_get: describe,

      keep_working_set({ on, acceptTargetSettings }, caller) {
        store.db.transaction(() => {
          const facts = factsForLaunch(store);
          const { all, own } = whenOn(facts);
          if (own.length === 0)
            throw new OperationError(
              "unavailable",
              "No agent CLI is signed in. Sign in to one first.",
            );

          const changed = (rule: Rule): Rule => {
            if (!own.includes(rule)) return rule;
            if (!on) return { ...rule, enabled: false };
            if (!acceptTargetSettings || otherProviderOf(rule) === null) return rule;
            return { ...rule, action: { ...rule.action, acceptTargetSettings } as Rule["action"] };
          };
          const rules = (on ? all : facts.rules).map(changed);
          if (isDeepStrictEqual(rules, facts.rules)) return;

          new RuleBook(store).replaceAll(rules);
          const ids = own.map(({ id }) => id);
          new ActivityLog(store.db).recordChange(`Keep working ${on ? "on" : "off"}`, caller, ids);
        });
        return describe();
      },
    },
  };
}
