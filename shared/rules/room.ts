import type { AccountState } from "../quota/account.ts";
import { fullest, type Gauge } from "../quota/gauge.ts";
import type { ModelLogic } from "../quota/provider.ts";
import { FRESH_FOR, liveGauges, refusalOf } from "../quota/reading.ts";
import type { Obstacle, Place } from "./decision.ts";
import { gaugesDrawnOn } from "./models.ts";
import type { AccountPick } from "./vocabulary.ts";

export interface Demand {
  model: string | null;
  logic: ModelLogic;
  allowPaid: boolean;
  now: number;
}

/** The fullest gauge that the model would draw on. */
export function tightestGauge(
  account: AccountState,
  { model, logic, now }: Demand,
): Gauge | undefined {
  return fullest(
    gaugesDrawnOn(liveGauges(account, now), model ?? logic.usualModel, logic, account),
  );
}

/** Paid use is on, and no gauge would show where it begins: there is no plan, or its level is unknown. */
export function mayBillUnseen(
  account: AccountState,
  { model, logic, now }: Omit<Demand, "allowPaid">,
): boolean {
  const { reading } = account;
  if (!reading?.overage) return false;
  const drawnOn = gaugesDrawnOn(reading.gauges, model ?? logic.usualModel, logic, account);
  return drawnOn.length === 0 || reading.isPartial === true || now - reading.readAt >= FRESH_FOR;
}

/** Why an account cannot take work. One that is merely unread can. */
export function obstacleAt(account: AccountState, demand: Demand): Obstacle | null {
  const accountId = account.id;
  const failure = account.failure?.kind;
  if (failure === "signed-out") return { kind: "signed-out", accountId };
  if (failure === "api-key") return demand.allowPaid ? null : { kind: "api-key", accountId };

  const reason = refusalOf(account, demand.now);
  const gauge = tightestGauge(account, demand);
  if (gauge && gauge.usedPercent >= 100) {
    const { resetsAt } = gauge;
    if (reason !== null || !account.reading?.overage)
      return { kind: "exhausted", accountId, resetsAt };
    return demand.allowPaid ? null : { kind: "overage", accountId, resetsAt };
  }
  if (reason !== null) return { kind: "refused", accountId, reason };
  return !demand.allowPaid && mayBillUnseen(account, demand)
    ? { kind: "may-bill", accountId }
    : null;
}

/** The provider's accounts that work could go to from this one, the best first. */
export function otherAccounts(
  from: Pick<Place, "provider" | "accountId">,
  accounts: readonly AccountState[],
  demand: Demand,
  pick: AccountPick,
): AccountState[] {
  const others = accounts.filter(
    ({ id, provider }) => provider === from.provider && id !== from.accountId,
  );
  const roomiest = byRoom(others, demand);
  if (pick === "most-room") return roomiest;
  return roomiest.toSorted((a, b) => expiryOf(a, demand.now) - expiryOf(b, demand.now));
}

/** When an account's unspent quota is lost: at the end of its week, or its month if it has none. */
function expiryOf(account: AccountState, now: number): number {
  const own = liveGauges(account, now).filter(({ pool }) => pool === null);
  const gauge =
    own.find(({ window }) => window === "weekly") ?? own.find(({ window }) => window === "monthly");
  return gauge?.resetsAt ?? Number.MAX_SAFE_INTEGER;
}

/** Most room first. An unread account may have none, so it comes last. */
export function byRoom(accounts: readonly AccountState[], demand: Demand): AccountState[] {
  const used = (account: AccountState): number =>
    tightestGauge(account, demand)?.usedPercent ?? 100;
  return accounts.toSorted((a, b) => used(a) - used(b));
}
