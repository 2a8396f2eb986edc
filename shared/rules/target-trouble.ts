import { providerName } from "../quota/words.ts";
import { obstacleWords } from "./decision-words.ts";
import type { Facts } from "./decision.ts";
import { providerFacts } from "./judge-rule.ts";
import { obstacleAt } from "./room.ts";
import type { Rule } from "./rule.ts";

/** Why no launch could reach the rule's destination as things stand, or null when one could. */
export function targetTrouble(
  { condition, action }: Rule,
  facts: Facts,
  isInstalled: (provider: string) => boolean,
): string | null {
  if (action.kind === "block-launch" || action.kind === "run-trigger") return null;

  const isChange = action.kind === "adjust-launch";
  const provider = (isChange && action.provider) || condition.provider;
  if (isChange && provider === condition.provider) return null;

  const logic = providerFacts(facts, provider);
  const accounts = facts.accounts.filter((account) => account.provider === provider);
  if (!logic || !isInstalled(provider) || accounts.length === 0) {
    return obstacleWords({ kind: "unavailable", provider }, facts);
  }
  if (!isChange && accounts.length < 2)
    return `${providerName(facts.providers, provider)} has only one account`;

  const model = isChange ? action.model : null;
  const plan = model === null ? undefined : logic.plans?.planOf(model);
  if (model !== null && plan === null) {
    return action.allowPaid ? null : obstacleWords({ kind: "api-key", accountId: model }, facts);
  }

  const landsOn = logic.plans ? plan : accounts[0]?.id;
  const named = isChange ? landsOn : action.accountId;
  const demand = {
    model,
    logic,
    allowPaid: action.allowPaid,
    now: facts.now,
  };
  const obstacles = accounts
    .filter(({ id }) => (named ? id === named : id !== condition.accountId))
    .map((account) => obstacleAt(account, demand));
  const [first] = obstacles;
  return first && obstacles.every(Boolean) ? obstacleWords(first, facts) : null;
}
