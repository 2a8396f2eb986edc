import { range, sumBy } from "es-toolkit";
import type { Services } from "#main/services.ts";
import type { Database } from "#main/store/database.ts";
import { type Budget, periodAt } from "#shared/admission/budget.ts";
import type { BudgetReport, LedgerEntry, ledgerOperations } from "#shared/operations/ledger.ts";
import type { Handlers } from "#shared/operations/operation.ts";
import { toIso } from "#shared/time.ts";
import { budgetNamed, deleteBudget, listBudgets, saveBudget, standingOf } from "./budgets.ts";
import { holderOf } from "./job-leases.ts";
import {
  type EntryFilter,
  hourlySpend,
  latestEntries,
  record,
  type Spend,
  UNANSWERED,
} from "./ledger.ts";
import { quotePlan } from "./quote.ts";

export function ledgerHandlers(services: Services): Handlers<typeof ledgerOperations> {
  const { db } = services;
  const reportOn = (budget: Budget): BudgetReport => {
    const period = periodAt(budget.window, Date.now());
    return { ...budget, ...standingOf(db, budget, null, period), resetsAt: toIso(period.end) };
  };

  return {
    admission_plan: (input) => quotePlan(services, input),

    budgets_list: () => ({ budgets: listBudgets(db).map(reportOn) }),

    budgets_set(budget) {
      saveBudget(db, budget);
      return reportOn(budgetNamed(db, budget.name));
    },

    budgets_delete({ name }) {
      deleteBudget(db, name);
      return {};
    },

    ledger_record({ key = null, ...entry }) {
      const budget = budgetNamed(db, entry.budget);
      record(db, { ...entry, key, budget: budget.name, at: Date.now() });
      return reportOn(budget);
    },

    ledger_summary({ budget, days, limit }) {
      if (budget !== undefined) budgetNamed(db, budget);
      const hours = hourlySpend(db, budget, midnight(1 - days));
      return {
        total: sumOf(hours),
        days: range(1 - days, 1).map((day) => {
          const [from, to] = [midnight(day), midnight(day + 1)];
          return {
            start: toIso(from),
            ...sumOf(hours.filter(({ start }) => start >= from && start < to)),
          };
        }),
        entries: reportEntries(db, { budget }, limit),
      };
    },
  };
}

/** The latest entries, newest first. */
export function reportEntries(db: Database, filter: EntryFilter, limit: number): LedgerEntry[] {
  return latestEntries(db, filter, limit).map((entry) => ({
    ...entry,
    at: toIso(entry.at),
    isInFlight:
      entry.note === UNANSWERED && entry.at >= (holderOf(db, entry.job)?.takenAt ?? Infinity),
  }));
}

function midnight(daysFromToday: number): number {
  const today = new Date();
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() + daysFromToday).getTime();
}

function sumOf(spends: readonly Spend[]): Spend {
  const sum = (part: keyof Spend): number => sumBy(spends, (spend) => spend[part]);
  return { ok: sum("ok"), retry: sum("retry"), failed: sum("failed"), attempts: sum("attempts") };
}
