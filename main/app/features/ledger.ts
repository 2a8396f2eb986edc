import { range, sumBy } from "es-toolkit";
import { followBudget } from "#main/batch/controls.ts";
import { quotePlan } from "#main/batch/quote.ts";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import { budgetReports, reportOn } from "#main/spend/budget-reports.ts";
import { budgetNamed, deleteBudget, saveBudget } from "#main/spend/budgets.ts";
import { reportEntries } from "#main/spend/entry-reports.ts";
import { liveLeases } from "#main/spend/job-leases.ts";
import { hourlySpend, record, tokensOf } from "#main/spend/ledger.ts";
import { type LedgerEntry, ledgerOperations, type Spend } from "#shared/operations/ledger.ts";
import { toIso } from "#shared/time.ts";
import type { Feature } from "../feature.ts";

/** An attempt in flight is among this many of its job's latest, unless it is very slow. */
const LATEST = 500;

export function ledgerFeature(store: ScanningStore): Feature<typeof ledgerOperations> {
  const { db } = store;

  return {
    operations: ledgerOperations,
    handlers: {
      admission_plan: (input) => quotePlan(store, input),

      budgets_list: () => ({ budgets: budgetReports(db) }),

      budgets_set(budget) {
        db.transaction(() => saveBudget(db, budget) && followBudget(db, budget.name, "changed"));
        return reportOn(db, budgetNamed(db, budget.name));
      },

      budgets_delete({ name }) {
        db.transaction(() => {
          deleteBudget(db, name);
          followBudget(db, name, "removed");
        });
        return {};
      },

      ledger_record({ key = null, ...entry }) {
        const budget = budgetNamed(db, entry.budget);
        record(db, { ...entry, key, budget: budget.name, at: Date.now() });
        return reportOn(db, budget);
      },

      async ledger_import({ file, budget }) {
        const { importLedger } = await import("#main/spend/ledger-import.ts");
        return importLedger(db, file, budget);
      },

      async ledger_export({ after, ...filter }) {
        const { exportPage } = await import("#main/spend/ledger-export.ts");
        return exportPage(db, filter, after);
      },

      async ledger_save({ file, budget }) {
        const { saveLedger } = await import("#main/spend/ledger-export.ts");
        saveLedger(db, { budget }, file);
        return {};
      },

      ledger_summary({ budget, days, limit }) {
        if (budget !== undefined) budgetNamed(db, budget);
        const hours = hourlySpend(db, budget, midnight(1 - days));
        const inFlight = liveLeases(db)
          .flatMap(({ job }) => reportEntries(db, { job, budget }, LATEST))
          .filter(({ isInFlight }) => isInFlight);
        const between = (from: number, to: number): Spend =>
          sumOf(
            hours.filter(({ start }) => start >= from && start < to),
            inFlight.filter(({ at }) => Date.parse(at) >= from && Date.parse(at) < to),
          );
        return {
          total: between(midnight(1 - days), Infinity),
          days: range(1 - days, 1).map((day) => ({
            start: toIso(midnight(day)),
            ...between(midnight(day), midnight(day + 1)),
          })),
          entries: reportEntries(db, { budget }, limit),
        };
      },
    },
  };
}

function midnight(daysFromToday: number): number {
  const today = new Date();
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() + daysFromToday).getTime();
}

/** The ledger holds an attempt as failed until its answer comes. */
function sumOf(hours: readonly Omit<Spend, "inFlight">[], open: readonly LedgerEntry[]): Spend {
  const sum = (part: keyof (typeof hours)[number]): number => sumBy(hours, (hour) => hour[part]);
  // One may have been billed since the hours were read.
  const inFlight = Math.min(tokensOf(open), sum("failed"));
  const failed = sum("failed") - inFlight;
  return { ok: sum("ok"), retry: sum("retry"), failed, inFlight, attempts: sum("attempts") };
}
