import type { DecisionReport, TraceLine } from "../operations/launches.ts";
import type { GaugeEvidence } from "../operations/usage.ts";
import { lastReset } from "../quota/gauge.ts";
import type { Catalog } from "../quota/provider.ts";
import {
  accountName,
  capitalise,
  describeReset,
  formatPercent,
  gaugeLabel,
  listed,
  providerName,
} from "../quota/words.ts";
import { toIso } from "../time.ts";
import type { Evidence, Finding, Shortfall } from "./condition.ts";
import type { Decision, Facts, Launch, Obstacle, Place, Verdict } from "./decision.ts";
import type { Condition } from "./rule.ts";
import { modelWords, ruleTitle } from "./sentence.ts";
import { SCOPE_LABELS } from "./vocabulary.ts";

type Setting = Pick<Facts, "providers" | "accounts" | "now">;

export function reportOf(
  decision: Decision,
  facts: Setting,
  losses: readonly string[] = [],
): DecisionReport {
  const { outcome, place, steps, block, noRoom, trace } = decision;
  const hasRoomAt = noRoom && "resetsAt" in noRoom ? noRoom.resetsAt : null;
  return {
    outcome,
    ...place,
    summary: newsOf(decision, facts, losses) ?? quietSummary(decision, facts),
    ruleIds: [...steps, block].flatMap((acted) => acted?.rule?.id ?? []),
    retryAt: toIso(block ? liftsAt(block.gauges, block.rule.condition) : hasRoomAt),
    trace: trace
      .filter((verdict) => isWorthALine(verdict, trace))
      .map((verdict) => traceLine(verdict, facts)),
  };
}

/** Why a launch does not start. `consequence` is what that means for its caller. */
export function blockWords(
  decision: Decision,
  facts: Setting,
  consequence = "launch blocked",
): string {
  const { block, noRoom, folderObstacle, launch } = decision;
  if (folderObstacle) {
    const which =
      "folder" in folderObstacle
        ? ""
        : `it must use the accounts of ${launch.folder?.folder}, but `;
    return `Spillway: launch refused, as ${which}${obstacleWords(folderObstacle, facts)}. See \`spillway folders\`.`;
  }
  const { providers, now } = facts;
  if (!block) return noRoom ? `${capitalise(obstacleWords(noRoom, facts))}.` : "";

  const { gauge, rule } = block;
  const reset = gauge.resetsAt === null ? "" : ` and ${describeReset(gauge.resetsAt, now)}`;
  return `Quota rule "${ruleTitle(rule, providers)}": ${consequence}. ${gaugeWords(gauge, providers)}${reset}.`;
}

/** The one line that a launch prints, or null when nothing happened that the user should know. */
export function newsOf(
  decision: Decision,
  facts: Setting,
  losses: readonly string[] = [],
): string | null {
  const { outcome, place, steps, overrideObstacle, trace } = decision;
  const { providers } = facts;
  if (outcome === "blocked") return blockWords(decision, facts);
  if (decision.exemption === "own-sign-in") return payerWords(decision.launch, facts);

  const reasons = steps.map(({ rule, gauge, isForFolder }) => {
    if (isForFolder) return `Spillway: ${decision.launch.folder?.folder} has its own accounts.`;
    return rule && gauge
      ? `Quota rule "${ruleTitle(rule, providers)}": ${gaugeWords(gauge, providers)}.`
      : "Temporary launch override is on.";
  });
  if (overrideObstacle)
    reasons.unshift(
      `Temporary launch override skipped: ${obstacleWords(overrideObstacle, facts)}.`,
    );

  const stranded = trace.findLast((verdict) => verdict.kind === "skipped");
  const isStranded =
    stranded?.gauge.accountId === place.accountId &&
    !steps.some(({ from, isForFolder }) => !isForFolder && from.accountId === place.accountId);
  if (stranded && isStranded) {
    const { rule, gauge, obstacle } = stranded;
    reasons.push(
      `Quota rule "${ruleTitle(rule, providers)}" skipped: ${gaugeWords(gauge, providers)}, but ${obstacleWords(obstacle, facts)}.`,
    );
  }
  if (reasons.length === 0) return null;

  const mayPay =
    isStranded && facts.accounts.find(({ id }) => id === place.accountId)?.reading?.overage;
  return `${reasons.join(" ")} Launching on ${placeWords(place, providers)}${mayPay ? ", where paid overage is on" : ""}${lossWords(losses)}.`;
}

/** ", without your memory and MCP servers", or nothing. */
export function lossWords(losses: readonly string[]): string {
  return losses.length > 0 ? `, without ${listed([...new Set(losses)])}` : "";
}

/** A person sees their own key in their own shell. In cron it may be there by accident. */
function payerWords({ ownSignIn, origin, accountId }: Launch, facts: Setting): string | null {
  const account = facts.accounts.find(({ id }) => id === accountId);
  const hasSubscription =
    account && !["signed-out", "api-key"].includes(account.failure?.kind ?? "");
  if (origin === "manual" || ownSignIn?.kind !== "key" || !hasSubscription) return null;
  return `Spillway: this launch is billed through ${ownSignIn.source}, not to your ${accountName(facts.providers, account.id)} subscription, so no rule applies.`;
}

/** "Codex (Work) with gpt-6-sol at high effort". */
export function placeWords(
  { provider, accountId, model, effort }: Place,
  catalog: Catalog,
): string {
  const where = accountId ? accountName(catalog, accountId) : providerName(catalog, provider);
  return [where, modelWords(model, effort)].filter(Boolean).join(" with ");
}

/** "Claude session is at 99%". */
export function gaugeWords(gauge: Evidence, catalog: Catalog): string {
  if (gauge.refusal) return refusalWords(accountName(catalog, gauge.accountId), gauge.refusal);
  const label = labelOf(gauge, catalog);
  const named = gauge.pool === null ? label.toLowerCase() : label;
  return `${accountName(catalog, gauge.accountId)} ${named} is at ${formatPercent(gauge.usedPercent)}`;
}

function refusalWords(account: string, reason: string): string {
  return `${account} refuses work (${reason})`;
}

export function findingWords(finding: Finding, condition: Condition, catalog: Catalog): string {
  if (finding.kind === "no-reading") return "No reading yet";
  if (finding.kind === "met") return gaugeWords(finding.gauge, catalog);

  const shortfalls: Record<Shortfall, string> = {
    threshold: `${condition.comparator === "reaches" ? "short of" : "not under"} ${condition.percent}%`,
    held: "but that reading is old or incomplete, and usage may have grown",
    "far-from-reset": "but not near its reset",
    "second-condition": "but the second condition is not met",
  };
  return `${gaugeWords(finding.gauge, catalog)}, ${shortfalls[finding.shortfall]}`;
}

export function obstacleWords(obstacle: Obstacle, { providers, now }: Setting): string {
  const account =
    "accountId" in obstacle && obstacle.accountId ? accountName(providers, obstacle.accountId) : "";
  const reset =
    "resetsAt" in obstacle && obstacle.resetsAt !== null
      ? ` and ${describeReset(obstacle.resetsAt, now)}`
      : "";
  switch (obstacle.kind) {
    case "no-other-account":
      return "there is no other account";
    case "gone":
      return `the account ${account} no longer exists`;
    case "signed-out":
      return `${account} is signed out`;
    case "already-left":
      return `this launch has already left ${account}`;
    case "api-key":
      return `${account} would bill an API key`;
    case "exhausted":
      return `${account} is used up${reset}`;
    case "overage":
      return `${account} would bill paid overage`;
    case "may-bill":
      return `${account} has paid overage on, and it is not known how much of its plan is left`;
    case "meets-condition":
      return `${account} is past the threshold too${reset}`;
    case "refused":
      return refusalWords(account, obstacle.reason);
    case "unavailable":
      return `${providerName(providers, obstacle.provider)} is not installed, or is switched off`;
    case "off-list":
      return `${account || providerName(providers, obstacle.provider)} is not among the accounts of ${obstacle.folder}`;
    case "none-listed":
      return `no ${providerName(providers, obstacle.provider)} account is listed for ${obstacle.folder}`;
    case "unknown-payer":
      return `${obstacle.source} signs in as someone who may not be listed for ${obstacle.folder}`;
    case "cannot-follow":
      return obstacle.reason;
  }
}

export function toGaugeEvidence(gauge: Evidence, catalog: Catalog): GaugeEvidence {
  return {
    label: labelOf(gauge, catalog),
    ...gauge,
    resetsAt: toIso(gauge.resetsAt),
    readAt: toIso(gauge.readAt),
  };
}

function labelOf(gauge: Evidence, catalog: Catalog): string {
  return gaugeLabel(catalog, gauge.accountId.split(":")[0] ?? "", gauge);
}

/** Every gauge that has reached the threshold holds the block, so the last reset lifts it. */
function liftsAt(gauges: readonly Evidence[], { comparator }: Condition): number | null {
  return comparator === "reaches" ? lastReset(gauges) : null;
}

function quietSummary({ exemption, launch, place }: Decision, { providers }: Setting): string {
  const reasons = {
    pinned: "The account is pinned, so no rule applies",
    "own-sign-in": `The launch signs in through ${launch.ownSignIn?.source}, so no rule applies`,
    paused: "The rules are paused",
    skipped: "The rules are skipped for this launch",
  };
  return `${exemption ? reasons[exemption] : "No rule acts"}. Launching on ${placeWords(place, providers)}.`;
}

/** A cascade asks each rule again. Say "another provider" once, and only of a rule with no better verdict. */
function isWorthALine(verdict: Verdict, trace: readonly Verdict[]): boolean {
  if (verdict.kind !== "other-provider") return true;
  const own = trace.filter(({ rule }) => rule === verdict.rule);
  return own[0] === verdict && own.every(({ kind }) => kind === "other-provider");
}

function traceLine(verdict: Verdict, facts: Setting): TraceLine {
  return {
    ruleId: verdict.rule.id,
    title: ruleTitle(verdict.rule, facts.providers),
    kind: verdict.kind,
    text: verdictWords(verdict, facts),
    gauge: "gauge" in verdict ? toGaugeEvidence(verdict.gauge, facts.providers) : null,
  };
}

function verdictWords(verdict: Verdict, facts: Setting): string {
  const { providers } = facts;
  const { condition, action } = verdict.rule;
  switch (verdict.kind) {
    case "disabled":
      return "Switched off";
    case "other-provider":
      return `Does not apply: it is for ${providerName(providers, condition.provider)} launches`;
    case "other-account":
      return "Does not watch this launch's account";
    case "out-of-scope":
      return `Only for ${SCOPE_LABELS[action.scope].toLowerCase()}`;
    case "overridden":
      return "Set aside by the temporary override";
    case "other-models":
      return `${gaugeWords(verdict.gauge, providers)}, but this model does not draw on it`;
    case "skipped":
      return `${gaugeWords(verdict.gauge, providers)}, but ${obstacleWords(verdict.obstacle, facts)}`;
    default:
      return findingWords(verdict, condition, providers);
  }
}
