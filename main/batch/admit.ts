import { sortBy } from "es-toolkit";
import { budgetNamed } from "#main/spend/budgets.ts";
import { dearestOn, unitCostOf } from "#main/spend/unit-cost.ts";
import type { Database } from "#main/store/database.ts";
import type { BudgetUnit } from "#shared/admission/budget.ts";
import { PILOT_ITEMS } from "#shared/admission/gauge-cost.ts";
import {
  canReroute,
  ceilingOf,
  itemsWithin,
  type Plan,
  type RerouteConditions,
  TOO_LARGE,
} from "#shared/admission/plan.ts";
import { tokensIn } from "#shared/admission/template.ts";
import {
  countOf,
  describeNoReset,
  describePlan,
  describeRate,
  describeTooLarge,
} from "#shared/admission/words.ts";
import type { BatchPlan } from "#shared/operations/batches.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Job, Role } from "./job.ts";
import type { JobToAdmit, BudgetMeter } from "./meters/budget-meter.ts";
import { BudgetShare } from "./meters/budget-share.ts";
import { type Cost, planIn, type Room } from "./meters/room.ts";
import type { Deferral, OpenTarget } from "./targets/target.ts";

export interface Request extends JobToAdmit {
  role: Role;
  opened: OpenTarget;
  items: number;
  /** One of the items' prompts, to size a pilot by. */
  sample: string;
}

export interface Admission {
  plan: BatchPlan;
  /** How many items may start. Gauges are asked before each one, so only a budget limits this. */
  allowed: number;
  cost: Cost;
  share: BudgetShare | null;
  /** Of the budget's meters, the one that allows the fewest items. */
  binding: BudgetMeter | undefined;
}

/** No wait would make room, as the limits stand. */
export class NeverFits extends OperationError {
  constructor(message: string) {
    super("invalid", message);
  }
}

export function conditionsOf({ deadline, key, reroute }: Job, role: Role): RerouteConditions {
  return {
    deadline: deadline && role === "target",
    idempotent: key !== undefined,
    rerouteTarget: reroute !== undefined,
  };
}

/** Plans against the budget and every gauge. The tightest decides. It reserves nothing. */
export function admit(db: Database, request: Request): Admission {
  const { job, role, opened, items } = request;
  const cost = costIn(db, request, "tokens");
  const budget = job[role]?.budget;
  const costOf = (unit: BudgetUnit): Cost => (unit === "tokens" ? cost : costIn(db, request, unit));
  const share = budget === undefined ? null : new BudgetShare(db, budget, costOf, request);
  const limits = [
    ...(share?.meters ?? []).map((meter) => ({ meter, room: meter.room })),
    ...(opened.gauges?.rooms(cost.replay) ?? []).map((room) => ({ meter: undefined, room })),
  ];

  const isPilot = items > 0 && limits.some(({ room }) => room.source === "guessed");
  const planned = sortBy(
    limits.map((limit) => ({ ...limit, plan: (isPilot ? pilotIn : planFor)(limit.room, request) })),
    [({ plan }) => plan.itemsNow, ({ room }) => fitsIn(room, job)],
  );
  const [tightest] = planned;
  const binding = planned.find(({ meter }) => meter);
  const plan = tightest?.plan ?? { leaf: "A", itemsNow: items, itemsLater: 0, itemsRerouted: 0 };
  const allowed = binding?.plan.itemsNow ?? Math.min(items, isPilot ? PILOT_ITEMS : Infinity);

  const conditions = conditionsOf(job, role);
  const runsPilot = isPilot && plan.itemsNow > 0;
  const fits = Math.min(...limits.map(({ room }) => fitsIn(room, job)));
  // Leaf C leaves alone a window that others have used, and a pilot may well lead to leaf C.
  const canRunWhatFits =
    fits > 0 &&
    plan.itemsLater > 0 &&
    (runsPilot ? !canReroute(conditions) : plan.leaf === "C" && plan.itemsNow === 0) &&
    limits.some(({ room }) => room.itemsAnyway === null && !room.neverResets);
  const isBlind = opened.gauges !== null && planned.every(({ meter }) => meter);
  const outlook =
    isBlind && plan.leaf === "A" && items > 0
      ? `The account shows no gauge, so it is not known what fits. ${countOf(items, "item")} will run now, and wait if it refuses them.`
      : describePlan(plan, conditions);
  const summary = runsPilot
    ? describePilot(plan, opened.gauges !== null, canRunWhatFits)
    : outlook + (canRunWhatFits ? ` ${countOf(fits, "item")} would fit now.` : "");
  return {
    plan: {
      ...plan,
      summary,
      isPilot: runsPilot,
      canRunWhatFits,
      rate: share && describeRate(share.budget),
      place: opened.place,
      basis: tightest ? basisOf(tightest.room, job) : null,
    },
    allowed,
    cost,
    share,
    binding: binding?.meter,
  };
}

function describePilot(
  { itemsNow, itemsLater }: Plan,
  isOnGauges: boolean,
  mayWait: boolean,
): string {
  const unknown = isOnGauges ? "What an item takes of the gauges" : "The cost";
  const rest = itemsLater > 0 ? ", and the rest is planned from that" : "";
  const wait = mayWait
    ? " If they do not all fit, they wait for a fresh window, since other work has used this one."
    : "";
  return `${unknown} is not known yet. A pilot of ${countOf(itemsNow, "item")} measures it${rest}.${wait}`;
}

/** The plan for a target that takes nothing now. */
export function deferredPlan({ reason }: Deferral, job: Job, role: Role, items: number): BatchPlan {
  const conditions = conditionsOf(job, role);
  const plan: Plan = canReroute(conditions)
    ? { leaf: "D", itemsNow: 0, itemsLater: 0, itemsRerouted: items }
    : { leaf: "C", itemsNow: 0, itemsLater: items, itemsRerouted: 0 };
  return {
    ...plan,
    summary: `${reason} ${describePlan(plan, conditions)}`,
    isPilot: false,
    basis: null,
  };
}

/** The budget that the job would draw on with no idea of its cost, if any. */
export function budgetToPilot(
  db: Database,
  { job, role, opened }: Pick<Request, "job" | "role" | "opened">,
): string | null {
  const budget = job[role]?.budget;
  if (budget === undefined) return null;
  const { name, tokens } = budgetNamed(db, budget);
  const { perItem } = unitCostOf(db, { ...job, target: opened.billing });
  return perItem === null && tokens !== null ? name : null;
}

function costIn(db: Database, { job, role, opened, sample }: Request, unit: BudgetUnit): Cost {
  const { perItem, replay, source } = unitCostOf(db, { ...job, target: opened.billing }, unit);
  if (perItem !== null) return { perItem, replay, source };

  const budget = job[role]?.budget;
  const seen = budget === undefined ? 0 : dearestOn(db, budget, opened.billing);
  return { perItem: Math.max(tokensIn(sample) + opened.overhead, seen), replay, source: "guessed" };
}

function pilotIn(room: Room, request: Request): Plan {
  const itemsNow = Math.min(request.items, PILOT_ITEMS, fitsIn(room, request.job));
  if (itemsNow === 0) return planFor(room, request);
  return { leaf: "A", itemsNow, itemsLater: request.items - itemsNow, itemsRerouted: 0 };
}

function planFor(room: Room, { job, role, items }: Request): Plan {
  const conditions = conditionsOf(job, role);
  const plan = planIn(room, items, { ...conditions, safety: job.safety });
  if (plan === TOO_LARGE) {
    const whole = ceilingOf({ headroom: room.budget, safety: job.safety });
    const hint =
      room.source === "guessed" && room.unit === "tokens"
        ? " That cost is a guess, and --per-item takes a better one."
        : "";
    throw new NeverFits(
      `${TOO_LARGE} for ${room.against}. ${describeTooLarge(room.perItem * (1 + room.replay), whole, room.unit)}${hint}`,
    );
  }
  if (room.neverResets && plan.itemsLater > 0 && !canReroute(conditions)) {
    const fits = fitsIn(room, job);
    const advice = fits > 0 ? `Set --limit to ${fits} to run those.` : "Raise the budget.";
    throw new NeverFits(`${describeNoReset(fits, items, room.against)} ${advice}`);
  }
  return plan;
}

function fitsIn(room: Room, { safety }: Job): number {
  return itemsWithin(room.headroom, { ...room, safety });
}

function basisOf(
  { against, unit, perItem, replay, source, headroom }: Room,
  { safety, keep }: Job,
): BatchPlan["basis"] {
  return {
    against,
    unit,
    perItem,
    replay,
    isMeasured: source === "measured",
    isEstimate: source === "estimated",
    keep: unit === "percent" ? keep : 0,
    ceiling: ceilingOf({ headroom, safety }),
  };
}
