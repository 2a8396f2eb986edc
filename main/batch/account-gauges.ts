import { providerOf } from "#main/providers/providers.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import type { Store } from "#main/store/store.ts";
import type { Account, AccountState } from "#shared/quota/account.ts";
import type { Gauge } from "#shared/quota/gauge.ts";
import { liveGauges } from "#shared/quota/reading.ts";
import { gaugesDrawnOn } from "#shared/rules/models.ts";
import { mayBillUnseen } from "#shared/rules/room.ts";

export function accountState(store: Store, account: Account): AccountState {
  const { accounts } = survey(store, [providerOf(account.provider)]);
  return (
    accounts.find(({ id }) => id === account.id) ?? {
      ...account,
      email: null,
      reading: null,
      failure: null,
    }
  );
}

/** The gauges that work on this model moves, as last read. */
export function gaugesFor(account: AccountState, model: string | null): Gauge[] {
  const logic = providerOf(account.provider).modelLogic;
  return gaugesDrawnOn(liveGauges(account, Date.now()), model ?? logic.usualModel, logic, account);
}

export function mayBillFor(account: AccountState, model: string | null): boolean {
  const logic = providerOf(account.provider).modelLogic;
  return mayBillUnseen(account, { model, logic, now: Date.now() });
}
