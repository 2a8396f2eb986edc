import { plainIssue, type Problem, problemsOf } from "../operations/errors.ts";
import type { Catalog } from "../quota/provider.ts";
import { problemsIn } from "./rule-problems.ts";
import { type Rule, RuleInput } from "./rule.ts";

export type CheckedRule = Omit<Rule, "id"> & { id?: string | undefined };

/** The one check behind every way of writing a rule. Each problem names its field. */
export function checkRule(
  input: unknown,
  catalog: Catalog,
): { rule: CheckedRule | null; problems: Problem[] } {
  const parsed = RuleInput.safeParse(input, { reportInput: true, error: plainIssue });
  if (!parsed.success) return { rule: null, problems: problemsOf(parsed.error) };
  return { rule: parsed.data, problems: [...problemsIn(parsed.data, catalog)] };
}
