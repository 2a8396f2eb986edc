import { minBy } from "es-toolkit";
import type { z } from "zod";
import { accountById } from "#main/quota/accounts/accounts.ts";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import { budgetNamed, standingOf } from "#main/spend/budgets.ts";
import { unitCostOf } from "#main/spend/unit-cost.ts";
import { type BudgetUnit, periodAt, unitsOf } from "#shared/admission/budget.ts";
import { costOf } from "#shared/admission/gauge-cost.ts";
import {
  ceilingOf,
  type Demand,
  itemsWithin,
  planAdmission,
  TOO_LARGE,
} from "#shared/admission/plan.ts";
import {
  describeNoReset,
  describePlan,
  describeTooLarge,
  type Unit,
} from "#shared/admission/words.ts";
import { invalidInput, OperationError } from "#shared/operations/errors.ts";
import type { ledgerOperations } from "#shared/operations/ledger.ts";
import { isSameGauge } from "#shared/quota/gauge.ts";
import { MINUTE, toIso } from "#shared/time.ts";
import { accountState, gaugesFor } from "./account-gauges.ts";
import { trackRecords } from "./gauge-tracks.ts";

type Operation = (typeof ledgerOperations)["admission_plan"];
type Question = z.output<Operation["input"]>;
type Figures = Pick<Demand, "budget" | "headroom" | "perItem" | "replay"> & {
  unit: Unit;
  resetsAt: number | null;
  neverResets?: boolean;
};

/** The plan for a batch that someone else will run. */
export async function quotePlan(
  store: ScanningStore,
  question: Question,
): Promise<z.output<Operation["output"]>> {
  const { account, budget, reroute } = question;
  if ((account === undefined) === (budget === undefined)) {
    throw invalidInput([{ field: "budget", message: "give either a budget or an account" }]);
  }
  const figures =
    account === undefined ? inBudget(store, question) : await inPercent(store, account, question);

  const { unit, perItem, replay, headroom } = figures;
  const demand = { ...question, ...figures, rerouteTarget: reroute !== undefined };
  const basis = {
    unit,
    perItem,
    replay,
    headroom,
    ceiling: ceilingOf(demand),
    resetsAt: toIso(figures.resetsAt),
  };
  const plan = planAdmission(demand);
  if (plan !== TOO_LARGE) {
    const summary =
      figures.neverResets && plan.itemsLater > 0
        ? describeNoReset(itemsWithin(headroom, demand), demand.items, `the budget "${budget}"`)
        : describePlan(plan, demand);
    return { ...plan, summary, ...basis };
  }

  const whole = ceilingOf({ ...demand, headroom: figures.budget });
  return { error: plan, summary: describeTooLarge(perItem * (1 + replay), whole, unit), ...basis };
}

function inBudget({ db }: ScanningStore, question: Question): Figures {
  const { budget = 0, spent, keep } = question;
  if (keep > 0) {
    throw invalidInput([{ field: "keep", message: "is for an account's gauges, not a budget" }]);
  }
  const costIn = (unit: BudgetUnit): Pick<Figures, "unit" | "perItem" | "replay"> => {
    const { perItem, replay } = unitCostOf(db, question, unit);
    if (perItem === null) throw unmeasured("perItem");
    return { unit, perItem, replay };
  };
  if (typeof budget === "number")
    return { ...costIn("tokens"), budget, headroom: budget - (spent ?? 0), resetsAt: null };
  if (spent !== undefined) {
    throw invalidInput([{ field: "spent", message: "comes from the ledger for a named budget" }]);
  }

  const named = budgetNamed(db, budget);
  const period = periodAt(named.window, Date.now());
  const allowances = unitsOf(named).map((unit) => ({
    ...costIn(unit),
    budget: named[unit] ?? 0,
    headroom: standingOf(db, named, unit, null, period).headroom,
    resetsAt: period.end,
    neverResets: named.window.kind === "never",
  }));
  const tightest = tightestOf(allowances, question);
  if (tightest) return tightest;
  throw new OperationError(
    "invalid",
    `The budget "${named.name}" has only a rate, so any number of items fit.`,
  );
}

function tightestOf(all: Figures[], { safety }: Question): Figures | undefined {
  return minBy(all, (figures) => itemsWithin(figures.headroom, { ...figures, safety }));
}

async function inPercent(store: ScanningStore, id: string, question: Question): Promise<Figures> {
  const { job, keep, percentPerItem, model } = question;
  const account = accountById(store, id);
  await store.scanner.refresh(account, 5 * MINUTE);

  const state = accountState(store, account);
  const learnt = trackRecords(store.db, account.id).find((record) => record.job === job);
  const { replay } = unitCostOf(store.db, question);
  const gauges = gaugesFor(state, model ?? learnt?.model ?? null).map((gauge): Figures => {
    const track = learnt?.tracks.find((other) => isSameGauge(other, gauge));
    const perItem = percentPerItem ?? (track && costOf(track));
    if (!perItem) throw unmeasured("percentPerItem");
    const budget = 100 - keep;
    return {
      unit: "percent",
      perItem,
      replay,
      budget,
      headroom: budget - gauge.usedPercent,
      resetsAt: gauge.resetsAt,
    };
  });

  const tightest = tightestOf(gauges, question);
  if (tightest) return tightest;
  throw new OperationError(
    "unavailable",
    `${account.id} has no reading. ${state.failure?.message ?? ""}`.trim(),
  );
}

function unmeasured(field: string): OperationError {
  return invalidInput([
    { field, message: "is required, unless a job that has run before is named" },
  ]);
}
