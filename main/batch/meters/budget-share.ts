import { isEqual } from "es-toolkit";
import { budgetNamed, findBudget } from "#main/spend/budgets.ts";
import type { Database } from "#main/store/database.ts";
import {
  type Budget,
  type BudgetUnit,
  type Period,
  periodAt,
  unitsOf,
} from "#shared/admission/budget.ts";
import { type Deferral, planAgain } from "../targets/target.ts";
import { type JobToAdmit, BudgetMeter } from "./budget-meter.ts";
import type { Cost } from "./room.ts";

/** One job's share of a budget, for one plan: a meter for each unit that the budget limits. */
export class BudgetShare {
  readonly budget: Budget;
  readonly meters: BudgetMeter[];
  readonly #db: Database;
  readonly #period: Period;

  constructor(db: Database, name: string, costIn: (unit: BudgetUnit) => Cost, toAdmit: JobToAdmit) {
    const budget = budgetNamed(db, name);
    const period = periodAt(budget.window, Date.now());
    this.budget = budget;
    this.meters = unitsOf(budget).map(
      (unit) => new BudgetMeter(db, { budget, period, unit, cost: costIn(unit) }, toAdmit),
    );
    this.#db = db;
    this.#period = period;
  }

  meterOf(unit: BudgetUnit): BudgetMeter | undefined {
    return this.meters.find((meter) => meter.unit === unit);
  }

  /** Asks for a new plan once this one no longer holds. */
  outdated(): Deferral | null {
    if (Date.now() >= (this.#period.end ?? Infinity))
      return planAgain("The budget's window has turned.");
    const isSame = isEqual(this.budget, findBudget(this.#db, this.budget.name));
    return isSame ? null : planAgain("The budget has changed.");
  }

  /** The wait for so many items, which this meter has no room for. */
  defer(meter: BudgetMeter, items: number, { couldRunSome = false } = {}): Deferral {
    const { against } = meter.room;
    const lacking = meter.unit === "requests" ? "requests" : "room";
    const reason = couldRunSome
      ? `The items do not all fit in what is left of ${against}, so they wait for a fresh window.`
      : `The job has no more ${lacking} in ${against}.`;
    return this.outdated() ?? { reason, until: meter.nextRoomAt(items), budget: this.budget.name };
  }

  charge(amounts: Record<BudgetUnit, number>, itemsEnded: number): void {
    for (const meter of this.meters) meter.charge(amounts[meter.unit], itemsEnded);
  }
}
