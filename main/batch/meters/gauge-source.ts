import type { Provider } from "#main/providers/provider.ts";
import { providerOf } from "#main/providers/providers.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import type { Account, AccountState } from "#shared/quota/account.ts";
import type { Gauge } from "#shared/quota/gauge.ts";
import { accountName, gaugeLabel } from "#shared/quota/words.ts";
import { accountState, gaugesFor, mayBillFor } from "../account-gauges.ts";
import { saveTracks, type TrackRecord, trackRecords } from "../gauge-tracks.ts";
import { sleep } from "../sleep.ts";

/** All that a gauge meter knows of the world, the time included. The simulation has its own. */
export interface GaugeSource {
  account: Account;
  model: string | null;
  polling: Pick<Provider["polling"], "busyEvery" | "urgentEvery">;
  now(): number;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
  /** Resolves once the reading is no older than `maxAge`, or cannot be had for now. */
  refresh(maxAge: number): Promise<void>;
  /** The latest reading, and those of its gauges that the model draws on. */
  read(): Pick<AccountState, "reading" | "failure"> & { gauges: Gauge[]; mayBill: boolean };
  records(): TrackRecord[];
  save(record: TrackRecord): void;
  nameOf(gauge: Gauge): string;
}

export function gaugesOfAccount(
  store: ScanningStore,
  account: Account,
  model: string | null,
): GaugeSource {
  const provider = providerOf(account.provider);
  return {
    account,
    model,
    polling: provider.polling,
    now: () => Date.now(),
    sleep,
    refresh: (maxAge) => store.scanner.refresh(account, maxAge),
    read() {
      const state = accountState(store, account);
      return { ...state, gauges: gaugesFor(state, model), mayBill: mayBillFor(state, model) };
    },
    records: () => trackRecords(store.db, account.id),
    save: (record) => saveTracks(store.db, account.id, record),
    nameOf(gauge) {
      const catalog = survey(store, [provider]).providers;
      return `the ${gaugeLabel(catalog, provider.id, gauge)} gauge of ${accountName(catalog, account.id)}`;
    },
  };
}
