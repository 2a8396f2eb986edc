import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { ActivityLog } from "#main/activity/activity-log.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import type { Store } from "#main/store/store.ts";
import { invalidInput, OperationError, type Problem } from "#shared/operations/errors.ts";
import type { Caller } from "#shared/operations/operation.ts";
import type { Catalog } from "#shared/quota/provider.ts";
import { counted } from "#shared/quota/words.ts";
import { type CheckedRule, checkRule } from "#shared/rules/check-rule.ts";
import { MAX_RULES, type Rule } from "#shared/rules/rule.ts";
import { QUOTA_RULES } from "./facts.ts";
import { Latches } from "./latches.ts";
import { triggerProblems } from "./trigger-checks.ts";

const IDS_IN_AN_ERROR = 20;

/** The stored rules. Every write is checked, and a refused one changes nothing. */
export class RuleBook {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  list(): Rule[] {
    return this.#store.settings.get(QUOTA_RULES);
  }

  get(id: string): Rule {
    const rules = this.list();
    const rule = rules.find((candidate) => candidate.id === id);
    if (rule) return rule;

    const ids = rules.map((other) => other.id).join(", ");
    const known = ids && rules.length <= IDS_IN_AN_ERROR ? ` There is: ${ids}.` : "";
    throw new OperationError("not-found", `No rule has the id "${id}".${known}`);
  }

  check(input: unknown, catalog: Catalog): { rule: CheckedRule | null; problems: Problem[] } {
    const { rule, problems } = checkRule(input, catalog);
    return {
      rule,
      problems: rule ? [...problems, ...triggerProblems(this.#store, rule)] : problems,
    };
  }

  wasDeleted({ id, ...rule }: CheckedRule): boolean {
    return id !== undefined && new Latches(this.#store.db).wasDeleted({ id, ...rule });
  }

  /** Stores a rule in place of the one with its id, or last. `position` counts from 1. */
  put(input: unknown, position?: number): Rule {
    return this.#store.db.transaction(() => {
      const stored = this.list();
      const { rule, problems } = this.#accept(input, stored, survey(this.#store).providers);
      if (!rule) throw invalidInput(problems);

      const others = stored.filter(({ id }) => id !== rule.id);
      if (others.length >= MAX_RULES)
        throw new OperationError("invalid", `There are already ${MAX_RULES} rules.`);
      const place = stored.findIndex(({ id }) => id === rule.id) + 1 || stored.length + 1;
      this.#write(others.toSpliced((position ?? place) - 1, 0, rule));
      return rule;
    });
  }

  remove(id: string): { deleted: Rule; position: number } {
    return this.#store.db.transaction(() => {
      const deleted = this.get(id);
      const position = this.list().findIndex((rule) => rule.id === id) + 1;
      this.#write(this.list().toSpliced(position - 1, 1));
      return { deleted, position };
    });
  }

  replaceAll(inputs: readonly unknown[]): Rule[] {
    return this.#store.db.transaction(() => {
      const [stored, catalog] = [this.list(), survey(this.#store).providers];
      const results = inputs.map((input) => this.#accept(input, stored, catalog));
      const problems = results.flatMap(({ rule, problems: own }, index) => {
        const first = rule ? results.findIndex((other) => other.rule?.id === rule.id) : index;
        const twice =
          first < index ? [{ field: "id", message: `rule ${first + 1} has this id too` }] : [];
        return [...own, ...twice].map(({ field, message }) => ({
          field: [`rule ${index + 1}`, field].filter(Boolean).join(", "),
          message,
        }));
      });
      if (problems.length > 0) throw invalidInput(problems);

      const rules = results.flatMap(({ rule }) => rule ?? []);
      this.#write(rules);
      return rules;
    });
  }

  #accept(
    input: unknown,
    stored: readonly Rule[],
    catalog: Catalog,
  ): { rule: Rule | null; problems: Problem[] } {
    const { rule, problems } = this.check(input, catalog);
    // A rule whose target has since gone can still be renamed, moved, switched off and restored.
    const isUnedited =
      rule &&
      (stored.some((other) => other.id === rule.id && actsAlike(other, rule)) ||
        this.wasDeleted(rule));
    if (!rule || (problems.length > 0 && !isUnedited)) return { rule: null, problems };

    const { id = randomBytes(4).toString("hex"), ...rest } = rule;
    return { rule: { id, ...rest }, problems: [] };
  }

  #write(rules: Rule[]): void {
    const latches = new Latches(this.#store.db);
    const before = this.list();
    for (const old of before) {
      const successor = rules.find(({ id }) => id === old.id);
      if (!successor) latches.keepForUndo(old);
      else if (!actsAlike(successor, old)) latches.rearmRule(old.id);
    }
    for (const rule of rules) {
      if (!before.some(({ id }) => id === rule.id)) latches.startRule(rule);
    }
    this.#store.settings.set(QUOTA_RULES, rules);
  }
}

export function replaceRules(store: Store, inputs: readonly unknown[], caller: Caller): Rule[] {
  return store.db.transaction(() => {
    const rules = new RuleBook(store).replaceAll(inputs);
    new ActivityLog(store.db).recordChange(
      `All rules replaced by ${counted(rules.length, "rule")}`,
      caller,
    );
    return rules;
  });
}

export function actsAlike(a: CheckedRule, b: CheckedRule): boolean {
  return isDeepStrictEqual([a.condition, a.action], [b.condition, b.action]);
}
