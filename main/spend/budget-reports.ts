import type { Database } from "#main/store/database.ts";
import { type Budget, periodAt } from "#shared/admission/budget.ts";
import type { BudgetReport } from "#shared/operations/ledger.ts";
import { toIso } from "#shared/time.ts";
import { listBudgets, standingOf } from "./budgets.ts";

export function budgetReports(db: Database): BudgetReport[] {
  return listBudgets(db).map((budget) => reportOn(db, budget));
}

export function reportOn(db: Database, budget: Budget): BudgetReport {
  const period = periodAt(budget.window, Date.now());
  const { spent, reserved, headroom } = standingOf(db, budget, "tokens", null, period);
  return {
    ...budget,
    spent,
    reserved,
    headroom: budget.tokens === null ? null : headroom,
    requestsLeft:
      budget.requests === null ? null : standingOf(db, budget, "requests", null, period).headroom,
    resetsAt: toIso(period.end),
  };
}
