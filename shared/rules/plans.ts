import type { AccountState } from "../quota/account.ts";
import type { Place, ProviderFacts } from "./decision.ts";
import { byRoom } from "./room.ts";

type Seat = Pick<Place, "accountId" | "model">;

/**
 * Where work can land on a provider whose plans are chosen by the model. With no model the CLI's
 * default might bill a key, so each plan is offered with a model of its own, most room first.
 */
export function seatsOn(
  provider: ProviderFacts,
  model: string | null,
  { accounts, now }: { accounts: readonly AccountState[]; now: number },
): Seat[] {
  const { plans } = provider;
  if (!plans) return [];
  if (model !== null) return [{ accountId: plans.planOf(model), model }];

  const own = accounts.filter((account) => account.provider === provider.id);
  return byRoom(own, { model, logic: provider, allowPaid: false, now }).map(({ id }) => ({
    accountId: id,
    model: plans.modelOn(id, provider.models),
  }));
}
