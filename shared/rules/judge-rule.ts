import type { AccountId, AccountState } from "../quota/account.ts";
import { fullest } from "../quota/gauge.ts";
import type { ProviderId } from "../quota/provider.ts";
import { type Finding, judgeCondition, watchedAccounts } from "./condition.ts";
import type { Facts, Launch, ProviderFacts, Verdict } from "./decision.ts";
import { gaugesDrawnOn } from "./models.ts";
import type { LaunchRule } from "./rule.ts";

export function providerFacts({ providers }: Facts, id: ProviderId): ProviderFacts | undefined {
  return providers.find((provider) => provider.id === id);
}

/** Whether a rule touches this launch and is met. Where it would send it is not asked here. */
export function judgeRule(
  rule: LaunchRule,
  launch: Launch,
  facts: Facts,
  consulted = new Set<AccountId>(),
): Verdict {
  const { condition, action } = rule;
  const provider = providerFacts(facts, launch.provider);
  if (!provider || condition.provider !== provider.id) return { rule, kind: "other-provider" };
  if (!rule.enabled) return { rule, kind: "disabled" };
  if (action.scope !== "all" && action.scope !== launch.origin)
    return { rule, kind: "out-of-scope" };

  // A full account says nothing about a launch on another one. Spare room is news for them all.
  const ownAccountOnly = condition.comparator === "reaches" && provider.accountModel !== "plans";
  const accounts = watchedAccounts(condition, facts.accounts).filter(
    ({ id }) => !ownAccountOnly || id === launch.accountId,
  );
  if (ownAccountOnly && accounts.length === 0) return { rule, kind: "other-account" };

  for (const { id } of accounts) consulted.add(id);
  const finding = judgeCondition(condition, accounts, facts.now);
  return { rule, ...forModel(finding, rule, launch.model, provider, accounts) };
}

function forModel(
  finding: Finding,
  { action }: LaunchRule,
  model: string | null,
  provider: ProviderFacts,
  accounts: readonly AccountState[],
): Finding | Omit<Extract<Verdict, { kind: "other-models" }>, "rule"> {
  if (finding.kind !== "met" || action.launchModels === "all") return finding;

  const account = accounts.find(({ id }) => id === finding.gauge.accountId);
  const gauges = gaugesDrawnOn(finding.gauges, model, provider, account);
  const gauge = fullest(gauges);
  return gauge ? { kind: "met", gauge, gauges } : { kind: "other-models", gauge: finding.gauge };
}
