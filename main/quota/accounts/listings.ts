import { providerOf } from "#main/providers/providers.ts";
import type { Store } from "#main/store/store.ts";
import type { AccountListing, ProviderListing } from "#shared/operations/accounts.ts";
import type { AccountState } from "#shared/quota/account.ts";
import type { Catalog } from "#shared/quota/provider.ts";
import { statusOf } from "#shared/quota/reading.ts";
import { toIso } from "#shared/time.ts";
import { directoryOf, isInstalled, SWITCHED_OFF } from "./accounts.ts";
import { lacksOn } from "./shared-settings.ts";

export function providerListings(store: Store, catalog: Catalog): ProviderListing[] {
  const switchedOff = store.settings.get(SWITCHED_OFF);
  return catalog.map((provider) => ({
    ...provider,
    installed: isInstalled(store, providerOf(provider.id)),
    enabled: !switchedOff.includes(provider.id),
  }));
}

export function accountListing(store: Store, account: AccountState): AccountListing {
  return {
    id: account.id,
    provider: account.provider,
    label: account.label,
    directory: directoryOf(account, store.env),
    isDefault: account.directory === null,
    lacks: lacksOn(store, account),
    email: account.email,
    plan: account.reading?.plan ?? null,
    status: statusOf(account, Date.now()),
    readAt: toIso(account.reading?.readAt ?? null),
  };
}
