import { assignmentsOf, rulesUsing, type Thing } from "#main/automation/uses.ts";
import { batchesUsing } from "#main/batch/batches.ts";
import { loadFacts } from "#main/policy/facts.ts";
import { FOLDER_ACCOUNTS } from "#main/projects/folder-accounts.ts";
import { agentsIn } from "#main/projects/project-items.ts";
import { listProjects, shortened } from "#main/projects/projects.ts";
import type { Store } from "#main/store/store.ts";
import type { AccountId } from "#shared/quota/account.ts";
import { standingOverride } from "#shared/rules/decide.ts";
import type { Facts } from "#shared/rules/decision.ts";
import { ruleTitle } from "#shared/rules/sentence.ts";

/** All that depends on a thing, in words: `the rule "Overflow"`. */
export function usesOf(store: Store, thing: Thing): string[] {
  const { db } = store;
  const { kind, id } = thing;
  const facts = loadFacts(store);
  const batches = kind === "account" || kind === "budget" ? batchesUsing(db, kind, id) : [];
  return [
    ...rulesUsing(store, thing).map((rule) => `the rule "${ruleTitle(rule, facts.providers)}"`),
    ...(kind === "account" ? usesOfAccount(store, facts, id) : []),
    ...assignmentsOf(db, thing),
    ...batches.map(({ spec }) => `the batch "${spec.job}"`),
  ];
}

function usesOfAccount({ db, env, settings }: Store, facts: Facts, id: AccountId): string[] {
  return [
    ...(standingOverride(facts)?.accountId === id ? ["the temporary launch override"] : []),
    ...settings
      .get(FOLDER_ACCOUNTS)
      .filter(({ accountIds }) => accountIds.includes(id))
      .map(({ folder }) => `the folder ${shortened(folder, env)}`),
    ...listProjects(db)
      .flatMap((project) => agentsIn(db).of(project.id))
      .filter(({ accountId }) => accountId === id)
      .map(({ name }) => `the saved agent "${name}"`),
  ];
}
