import type { RuleStatus } from "../operations/rules.ts";
import type { AccountState } from "../quota/account.ts";
import { providerIn } from "../quota/provider.ts";
import { accountName, capitalise, formatPercent, labelIn, WINDOW_LABELS } from "../quota/words.ts";
import { judgeCondition, watchedAccounts, watches } from "./condition.ts";
import { isPaused } from "./decide.ts";
import { findingWords, toGaugeEvidence } from "./decision-words.ts";
import type { Facts, Launch } from "./decision.ts";
import type { Effect, Effects } from "./effect.ts";
import { providerFacts } from "./judge-rule.ts";
import { moveObstacleWords } from "./move-words.ts";
import type { Condition, Rule } from "./rule.ts";
import { ruleTitle } from "./sentence.ts";
import { SCOPE_LABELS } from "./vocabulary.ts";

type Standing = Pick<RuleStatus, "state" | "text" | "reason">;

/** The "Right now" line of a rule. */
export function ruleStatus(rule: Rule, facts: Facts, effects: Effects): RuleStatus {
  const { enabled, condition } = rule;
  const finding = judgeCondition(condition, facts.accounts, facts.now);
  const gauge =
    finding.kind === "no-reading" ? null : toGaugeEvidence(finding.gauge, facts.providers);
  const detail = gauge && findingWords(finding, condition, facts.providers);
  const evidence = { gauge, detail, reason: null };

  if (!enabled) return { ...evidence, state: "disabled", text: "Off" };
  if (isPaused(facts)) return { ...evidence, state: "paused", text: "Paused" };

  // A provider lists a model group that was never used, at 0 % and with no window.
  const isUnusedGroup =
    condition.pool !== null &&
    finding.kind === "not-met" &&
    finding.gauge.usedPercent === 0 &&
    finding.gauge.resetsAt === null;
  const lacking = !gauge && accountWithout(condition, facts);
  if (lacking) {
    const window = WINDOW_LABELS[condition.window].toLowerCase();
    const reason = `${accountName(facts.providers, lacking.id)} has no gauge for a ${window}. Watch "${WINDOW_LABELS.any}" instead.`;
    return { ...evidence, state: "no-reading", text: "No such gauge", reason };
  }
  if (!gauge || isUnusedGroup) return { ...evidence, state: "no-reading", text: "No reading yet" };

  const standing: Standing =
    finding.kind === "met"
      ? effectWords(effects.of(rule), facts)
      : { state: "idle", text: "Will not fire", reason: null };
  const text = `${standing.text}, ${gauge.refusal ? "refused" : formatPercent(gauge.usedPercent)}`;
  return { ...evidence, ...standing, text };
}

/** An account whose plan has other windows than the one watched, such as a month alone. */
function accountWithout(condition: Condition, { accounts }: Facts): AccountState | undefined {
  if (condition.pool !== null) return undefined;
  return watchedAccounts(condition, accounts).find(
    ({ reading }) =>
      reading?.gauges.length && !reading.gauges.some((gauge) => watches(condition, gauge)),
  );
}

export function effectWords(effect: Effect, facts: Facts): Standing {
  switch (effect.kind) {
    case "acts":
      return { state: "firing", text: "Firing now", reason: null };
    case "acts-on-some":
      return { state: "partial", ...differenceWords(effect.usual, effect.other, facts) };
    case "outranked": {
      const reason = `"${ruleTitle(effect.by, facts.providers)}" comes first.`;
      return { state: "idle", text: "Outranked", reason };
    }
    case "overridden": {
      const reason = "The temporary launch override comes first.";
      return { state: "idle", text: "Overridden", reason };
    }
    case "stuck": {
      const reason = `${capitalise(moveObstacleWords(effect.obstacle, facts))}.`;
      return { state: "stuck", text: "Not acting", reason };
    }
    case "changes-nothing":
      return { state: "idle", text: "Not acting", reason: "It would change no launch." };
  }
}

function differenceWords(usual: Launch, other: Launch, facts: Facts): Omit<Standing, "state"> {
  const { providers } = facts;
  const provider = providerIn(providers, usual.provider);
  const plain = `A plain ${provider?.name} launch`;
  const modelName = (model: string | null): string => {
    const family = model && providerFacts(facts, usual.provider)?.familyOf(model);
    return labelIn(provider?.families, family ?? "") ?? model ?? "its default model";
  };
  const onlyFor = (which: string, why: string): Omit<Standing, "state"> => ({
    text: `Only ${which}`,
    reason: `${plain} ${why}, and this rule leaves it alone.`,
  });

  if (usual.ownSignIn)
    return onlyFor("on the subscription", `signs in through ${usual.ownSignIn.source}`);
  if (other.accountId && other.accountId !== usual.accountId) {
    const own = usual.accountId ? accountName(providers, usual.accountId) : "another account";
    return onlyFor(`on ${accountName(providers, other.accountId)}`, `runs on ${own}`);
  }
  if (other.model !== usual.model)
    return onlyFor(`for ${modelName(other.model)}`, `runs ${modelName(usual.model)}`);
  return onlyFor(`for ${SCOPE_LABELS[other.origin].toLowerCase()}`, "goes by an earlier rule");
}
