import type { ProviderListing } from "#shared/operations/accounts.ts";
import type { RuleWarning } from "#shared/operations/rules.ts";
import type { Action, Condition } from "#shared/rules/rule.ts";
import type { Draft } from "#shared/rules/templates.ts";

/** What each group of fields is given, whether a popover or a form holds it. */
export interface Editing {
  draft: Draft;
  providers: readonly ProviderListing[];
  watched: ProviderListing;
  warnings: readonly RuleWarning[];
  setDraft: (draft: Draft) => void;
  setCondition: (change: Partial<Condition>) => void;
  setAction: (action: Action) => void;
}
