import type { RuleStatus } from "../operations/rules.ts";
import { formatPercent } from "../quota/words.ts";
import { judgeCondition } from "./condition.ts";
import { isPaused } from "./decide.ts";
import { findingWords, toGaugeEvidence } from "./decision-words.ts";
import type { Facts } from "./decision.ts";
import type { Rule } from "./rule.ts";

/** The "Right now" line of a rule. */
export function ruleStatus({ enabled, condition }: Rule, facts: Facts): RuleStatus {
  const finding = judgeCondition(condition, facts.accounts, facts.now);
  const gauge =
    finding.kind === "no-reading" ? null : toGaugeEvidence(finding.gauge, facts.providers);
  const evidence = { gauge, detail: gauge && findingWords(finding, condition, facts.providers) };

  if (!enabled) return { state: "disabled", text: "Off", ...evidence };
  if (isPaused(facts)) return { state: "paused", text: "Paused", ...evidence };
  if (!gauge) return { state: "no-reading", text: "No reading yet", ...evidence };

  const percent = formatPercent(gauge.usedPercent);
  return finding.kind === "met"
    ? { state: "firing", text: `Firing now, ${percent}`, ...evidence }
    : { state: "idle", text: `Will not fire, ${percent}`, ...evidence };
}
