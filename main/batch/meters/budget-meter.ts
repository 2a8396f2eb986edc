import { standingOf } from "#main/spend/budgets.ts";
import { spentByJob, whenSpent } from "#main/spend/ledger.ts";
import type { Database } from "#main/store/database.ts";
import { type Budget, type BudgetUnit, type Period, periodAt } from "#shared/admission/budget.ts";
import { ceilingOf, itemsWithin } from "#shared/admission/plan.ts";
import { HOUR, MINUTE } from "#shared/time.ts";
import type { Job } from "../job.ts";
import type { Cost, Room } from "./room.ts";

/** A job on a rolling budget waits until this share of a window's work fits again. */
const WORTH_RESUMING = 0.25;

export interface JobToAdmit {
  job: Job;
  /** When the batch was first deferred. */
  waitingSince: number | null;
  /** For a preview of items that the job has not been admitted for. */
  hasNewWork?: boolean;
}

export interface Allowance {
  budget: Budget;
  period: Period;
  unit: BudgetUnit;
  cost: Cost;
}

/** What a job may still spend. */
export interface Left {
  /** It plans to stay under this, */
  underCeiling: number;
  /** and must never pass this. */
  inBudget: number;
}

interface Grant {
  since: number;
  headroom: number;
  /** How many of the items that it was admitted for have not been started. */
  items: number | null;
}

/** One job's share of a budget's tokens or requests. Make it and reserve in one transaction. */
export class BudgetMeter {
  readonly room: Room;
  readonly unit: BudgetUnit;
  readonly #db: Database;
  readonly #job: Job;
  readonly #budget: Budget;
  readonly #period: Period;
  readonly #grant: Grant;
  #spent: number;
  /** Below zero while attempts in flight are billed at more than was set aside. */
  #reserved = 0;

  constructor(
    db: Database,
    { budget, period, unit, cost }: Allowance,
    { job, waitingSince, hasNewWork }: JobToAdmit,
  ) {
    const { name, window } = budget;
    const { headroom, spent, reserved } = standingOf(db, budget, unit, job.job, period);
    const stored = db.get<Grant>(
      "SELECT since, headroom, items FROM grants WHERE budget = ? AND job = ? AND unit = ?",
      name,
      job.job,
      unit,
    );
    const rolls = window.kind === "rolling";
    const earlier = stored && (rolls || stored.since >= period.start) ? stored : undefined;
    const start = Math.max(earlier?.since ?? 0, period.start);
    const own = earlier ? spentByJob(db, job.job, { budget: name, unit, start }) : 0;

    this.unit = unit;
    this.#db = db;
    this.#job = job;
    this.#budget = budget;
    this.#period = period;
    this.#spent = own;
    // The job's own spend does not earn it a new ceiling, or each rerun would eat 80 % of the margin.
    this.#grant = {
      since: earlier?.since ?? Date.now(),
      headroom: Math.min(headroom + own, earlier && !rolls ? earlier.headroom : Infinity),
      items: rolls || hasNewWork ? null : (earlier?.items ?? null),
    };

    const hasWaited = waitingSince !== null && (rolls || waitingSince < period.start);
    const isUntouched = spent === own && reserved === 0;
    const usesThisWindow = hasWaited || isUntouched || job.runWhatFits;
    this.room = {
      ...cost,
      against: `the budget "${name}"`,
      unit,
      budget: budget[unit] ?? Infinity,
      headroom: Math.min(headroom, Math.floor(this.#grant.headroom - own / job.safety)),
      itemsAnyway: this.#grant.items ?? (usesThisWindow ? Infinity : null),
      neverResets: window.kind === "never",
    };
  }

  /** A pilot does not settle how many items the window gets. */
  reserve(items: number, isPilot: boolean): void {
    const { perItem, replay } = this.room;
    const { since, headroom } = this.#grant;
    this.#reserved = Math.ceil(items * perItem * (1 + replay));
    this.#db.run(
      "INSERT OR REPLACE INTO grants (budget, job, unit, since, headroom, items, reserved) VALUES (?, ?, ?, ?, ?, ?, ?)",
      this.#budget.name,
      this.#job.job,
      this.unit,
      since,
      headroom,
      isPilot ? null : items,
      this.#reserved,
    );
  }

  /** Ask in the transaction that bills the attempt. */
  left(): Left {
    const ceiling = ceilingOf({ ...this.#grant, safety: this.#job.safety });
    return { underCeiling: ceiling - this.#spent, inBudget: this.#headroom() };
  }

  /** What would be left in a window that nothing has touched. */
  whole(): Left {
    const { budget } = this.room;
    const underCeiling = ceilingOf({ headroom: budget, safety: this.#job.safety });
    return { underCeiling, inBudget: budget };
  }

  /** Moves an amount from the reservation to the spend, or back when too much was billed. */
  charge(amount: number, itemsEnded = 0): void {
    this.#spent += amount;
    this.#setAside(this.#reserved - amount, itemsEnded);
  }

  release(): void {
    this.#setAside(0);
  }

  /** When there is room again for some of these items. Null for never. */
  nextRoomAt(items: number): number | null {
    const { name, window } = this.#budget;
    if (window.kind !== "rolling") return this.#period.end;

    const now = Date.now();
    const { perItem, replay, budget } = this.room;
    const { safety } = this.#job;
    const wanted = Math.min(
      items,
      Math.ceil(itemsWithin(budget, { perItem, replay, safety }) * WORTH_RESUMING),
    );
    const spentAt = whenSpent(
      this.#db,
      { budget: name, unit: this.unit, start: periodAt(window, now).start },
      Math.max(0, -this.#headroom()) + (wanted * perItem * (1 + replay)) / safety,
    );
    return spentAt === null ? now + MINUTE : spentAt + window.hours * HOUR + 1;
  }

  #headroom(): number {
    const { window } = this.#budget;
    const period = window.kind === "rolling" ? periodAt(window, Date.now()) : this.#period;
    return standingOf(this.#db, this.#budget, this.unit, this.#job.job, period).headroom;
  }

  #setAside(reserved: number, itemsEnded = 0): void {
    this.#reserved = reserved;
    this.#db.run(
      "UPDATE grants SET reserved = ?, items = max(0, items - ?) WHERE budget = ? AND job = ? AND unit = ?",
      Math.max(0, reserved),
      itemsEnded,
      this.#budget.name,
      this.#job.job,
      this.unit,
    );
  }
}

/** New items are planned afresh, though still under the ceiling that the job has for this window. */
export function forgetAdmittedItems(db: Database, job: string): void {
  db.run("UPDATE grants SET items = NULL WHERE job = ?", job);
}
