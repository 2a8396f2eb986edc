export const DEFAULT_SAFETY = 0.8;
export const DEFAULT_REPLAY = 0.15;

/** Admit, reduce, defer, reroute. */
export const LEAVES = ["A", "B", "C", "D"] as const;
export type Leaf = (typeof LEAVES)[number];

/** Leaf D needs all three. */
export interface RerouteConditions {
  deadline: boolean;
  /** Every item has a key. */
  idempotent: boolean;
  rerouteTarget: boolean;
}

/** Amounts are in any one unit: tokens, or percent of a gauge. */
export interface Demand extends RerouteConditions {
  /** What a whole window allows. */
  budget: number;
  /** What is free in this one. Negative when it is overspent. */
  headroom: number;
  items: number;
  perItem: number;
  /** The share of the headroom that a job may plan to use. */
  safety: number;
  /** What retries add to an item's cost, as a share of it. */
  replay: number;
}

export interface Plan {
  leaf: Leaf;
  itemsNow: number;
  itemsLater: number;
  itemsRerouted: number;
  windows?: number | undefined;
  perWindow?: number | undefined;
}

export const TOO_LARGE = "item-too-large";

const DECIMALS = 9;
const ONE = 10n ** BigInt(DECIMALS);

/** Doubles would misplace jobs that sit exactly on an edge, such as 100 × 900 × 1.1 in 99,000. */
function exact(amount: number): bigint {
  return BigInt(amount.toFixed(DECIMALS).replace(".", ""));
}

/** How many items `room` pays for within the safety margin. */
export function itemsWithin(
  room: number,
  { perItem, replay, safety }: Pick<Demand, "perItem" | "replay" | "safety">,
): number {
  const unit = exact(perItem) * (ONE + exact(replay));
  return unit === 0n ? Infinity : Number((exact(Math.max(0, room)) * exact(safety)) / unit);
}

export function ceilingOf({ headroom, safety }: Pick<Demand, "headroom" | "safety">): number {
  return Number((exact(Math.max(0, headroom)) * exact(safety)) / ONE) / Number(ONE);
}

export function canReroute({ deadline, idempotent, rerouteTarget }: RerouteConditions): boolean {
  return deadline && idempotent && rerouteTarget;
}

export function planAdmission(demand: Demand): Plan | typeof TOO_LARGE {
  const { items, headroom, budget } = demand;
  const fits = itemsWithin(headroom, demand);
  const perWindow = itemsWithin(budget, demand);
  const fitsWithoutMargin = itemsWithin(headroom, { ...demand, safety: 1 });
  const none = { itemsNow: 0, itemsLater: 0, itemsRerouted: 0 };

  if (items <= fits) return { leaf: "A", ...none, itemsNow: items };
  if (items <= fitsWithoutMargin && perWindow > 0) {
    return { leaf: "B", ...none, itemsNow: fits, itemsLater: items - fits };
  }
  if (canReroute(demand))
    return { leaf: "D", ...none, itemsNow: fits, itemsRerouted: items - fits };
  if (perWindow === 0) return TOO_LARGE;
  return {
    leaf: "C",
    ...none,
    itemsLater: items,
    windows: Math.ceil(items / perWindow),
    perWindow,
  };
}
