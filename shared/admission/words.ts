import { counted } from "../quota/words.ts";
import type { Budget, BudgetUnit, BudgetWindow } from "./budget.ts";
import type { Leaf, Plan, RerouteConditions } from "./plan.ts";

export const LEAF_NAMES: Record<Leaf, string> = {
  A: "Runs now",
  B: "Part runs now",
  C: "Takes more windows",
  D: "Partly rerouted",
};

export type Unit = BudgetUnit | "percent";

/** "1,234". The first `toLocaleString` would cost a command more than all of its work. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function countOf(count: number, noun: string): string {
  return counted(count, noun).replace(/^\d+/, formatCount(count));
}

export function formatAmount(amount: number, unit: Unit): string {
  if (unit === "tokens") return countOf(Math.round(amount), "token");
  if (unit === "requests") return countOf(Math.floor(amount), "request");
  return `${Number(amount.toPrecision(2))}%`;
}

export function describeWindow(window: BudgetWindow): string {
  if (window.kind === "never") return "never resets";
  if (window.kind === "rolling") return `rolling ${counted(window.hours, "hour")}`;
  return `${window.kind}, ${window.timeZone}`;
}

/** Null for a budget with no rate. */
export function describeRate({ requestsPerMinute, tokensPerMinute }: Budget): string | null {
  const rates = [
    requestsPerMinute && countOf(requestsPerMinute, "request"),
    tokensPerMinute && countOf(tokensPerMinute, "token"),
  ].filter(Boolean);
  return rates.length === 0 ? null : `${rates.join(" and ")} a minute`;
}

/** Other people's text as one line, which cannot steer a terminal. */
export function asOneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ").trimEnd();
}

export function describePlan(plan: Plan, conditions: RerouteConditions): string {
  const now =
    plan.itemsNow === 0 ? "Nothing runs now" : `${formatCount(plan.itemsNow)} can run now`;
  const later = countOf(plan.itemsLater, "item");
  switch (plan.leaf) {
    case "A":
      return plan.itemsNow === 0
        ? "There is nothing to run."
        : `All of it fits: ${countOf(plan.itemsNow, "item")} now.`;
    case "B":
      return `It fits only without the safety margin. ${now}, and ${later} must wait.${deadlineNote(conditions)}`;
    case "C": {
      const { windows, perWindow } = plan;
      const pace =
        windows && perWindow
          ? `. That takes ${countOf(windows, "window")} of up to ${countOf(perWindow, "item")}`
          : "";
      return `It does not fit in this window. ${now}, and ${later} must wait for a fresh one${pace}.${deadlineNote(conditions)}`;
    }
    case "D":
      return `It does not fit, and cannot wait. ${now}, and ${countOf(plan.itemsRerouted, "item")} will be rerouted.`;
  }
}

function deadlineNote({ deadline, idempotent, rerouteTarget }: RerouteConditions): string {
  if (!deadline) return "";
  const unmet = [
    !idempotent && "the items have no key",
    !rerouteTarget && "no reroute target is named",
  ].filter(Boolean);
  return unmet.length === 0
    ? " To meet the deadline, the rest is planned again after the first part, and rerouted if need be."
    : ` The deadline will be missed, because ${unmet.join(" and ")}.`;
}

export function describeNoReset(fits: number, items: number, budget: string): string {
  return `Only ${formatCount(fits)} of ${countOf(items, "item")} fit in ${budget}, which never resets, so the rest cannot be deferred.`;
}

export function describeTooLarge(cost: number, ceiling: number, unit: Unit): string {
  return `One item takes ${formatAmount(cost, unit)} with its retries, and a whole window allows ${formatAmount(ceiling, unit)}. Waiting would not help.`;
}
