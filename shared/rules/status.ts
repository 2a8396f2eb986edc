import type { RuleStatus } from "../operations/rules.ts";
import { formatPercent } from "../quota/words.ts";
import { judgeCondition } from "./condition.ts";
import { isPaused } from "./decide.ts";
import { findingWords, toGaugeEvidence } from "./decision-words.ts";
import type { Facts } from "./decision.ts";
import { hiderOf } from "./hides.ts";
import type { Rule } from "./rule.ts";

/** The "Right now" line of a rule. */
export function ruleStatus(rule: Rule, facts: Facts): RuleStatus {
  const { enabled, condition } = rule;
  const finding = judgeCondition(condition, facts.accounts, facts.now);
  const gauge =
    finding.kind === "no-reading" ? null : toGaugeEvidence(finding.gauge, facts.providers);
  const evidence = { gauge, detail: gauge && findingWords(finding, condition, facts.providers) };

  if (!enabled) return { state: "disabled", text: "Off", ...evidence };
  if (isPaused(facts)) return { state: "paused", text: "Paused", ...evidence };
  // A provider lists a model group that was never used, at 0 % and with no window.
  const isUnusedGroup =
    condition.pool !== null &&
    finding.kind === "not-met" &&
    finding.gauge.usedPercent === 0 &&
    finding.gauge.resetsAt === null;
  if (!gauge || isUnusedGroup) return { state: "no-reading", text: "No reading yet", ...evidence };

  const percent = formatPercent(gauge.usedPercent);
  if (finding.kind !== "met")
    return { state: "idle", text: `Will not fire, ${percent}`, ...evidence };
  return hiderOf(rule, facts.rules)
    ? { state: "idle", text: `Outranked, ${percent}`, ...evidence }
    : { state: "firing", text: `Firing now, ${percent}`, ...evidence };
}
