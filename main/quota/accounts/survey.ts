import type { Provider } from "#main/providers/provider.ts";
import { providerOf, PROVIDERS } from "#main/providers/providers.ts";
import type { Setting } from "#main/store/settings.ts";
import type { Store } from "#main/store/store.ts";
import type { AccountState } from "#shared/quota/account.ts";
import { withLimit } from "#shared/quota/limit.ts";
import type { Model, ProviderId } from "#shared/quota/provider.ts";
import { capitalise, labelIn } from "#shared/quota/words.ts";
import type { ProviderFacts } from "#shared/rules/decision.ts";
import { ScanRecords } from "../scanner/scan-records.ts";
import { accountsOf } from "./accounts.ts";
import { FORMER_ACCOUNTS } from "./former-accounts.ts";

export function modelsSetting(
  provider: ProviderId,
): Setting<{ askAgainAt: number; models: Model[] }> {
  return { key: `models:${provider}`, initial: { askAgainAt: 0, models: [] } };
}

/** The providers and their accounts, as last read. It starts no process and asks no one. */
export interface Survey {
  providers: ProviderFacts[];
  accounts: AccountState[];
}

/** Accounts are looked for only among `providers`, since that costs time. The others keep their names. */
export function survey(store: Store, providers: readonly Provider[] = PROVIDERS): Survey {
  const accounts = providers
    .flatMap((provider) => accountsOf(store, provider))
    .map((account) => {
      const { reading, failure, identity, limit } = new ScanRecords(store.db).get(account.id);
      const state = { ...account, reading, failure, email: identity?.email ?? null };
      return withLimit(state, limit, Date.now());
    });
  const former = store.settings.get(FORMER_ACCOUNTS);
  return {
    accounts,
    providers: PROVIDERS.map((provider) => ({
      ...factsOf(provider, accounts, store),
      formerAccounts: former.filter((account) => account.provider === provider.id),
    })),
  };
}

/** Few people have every plan of a provider. One that never had a key is no news beside one that has. */
export function worthShowing(accounts: readonly AccountState[]): AccountState[] {
  const isUnused = ({ provider, reading, failure }: AccountState): boolean =>
    providerOf(provider).accountModel === "plans" && !reading && failure?.kind === "signed-out";
  return accounts.filter(
    (account) =>
      !isUnused(account) ||
      !accounts.some(({ provider, reading }) => provider === account.provider && reading),
  );
}

function factsOf(
  provider: Provider,
  all: readonly AccountState[],
  { settings }: Store,
): ProviderFacts {
  const { id, name, command, windows, families, efforts, accountModel, canMoveRunning } = provider;
  const accounts = all.filter((account) => account.provider === id);
  const reported = accounts.flatMap(
    ({ reading }) => reading?.gauges.flatMap(({ pool }) => pool ?? []) ?? [],
  );
  const pools = [...new Set([...provider.pools.map((pool) => pool.id), ...reported])];

  return {
    id,
    name,
    command,
    sign: provider.sign,
    windows,
    families,
    efforts,
    accountModel,
    canMoveRunning,
    canHandOver: provider.loadHistory !== undefined,
    ...provider.modelLogic,
    pools: pools.map((pool) => ({
      id: pool,
      label: labelIn(provider.pools, pool) ?? pool.split("-").map(capitalise).join(" "),
    })),
    accounts: accounts.map((account) => ({ id: account.id, label: account.label })),
    models: settings.get(modelsSetting(id)).models,
  };
}
