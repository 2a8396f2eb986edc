import { providerOf } from "#main/providers/providers.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import type { Database } from "#main/store/database.ts";
import type { Store } from "#main/store/store.ts";
import type { GaugeTrack } from "#shared/admission/gauge-cost.ts";
import type { Account, AccountId, AccountState } from "#shared/quota/account.ts";
import type { Gauge } from "#shared/quota/gauge.ts";
import { liveGauges } from "#shared/quota/reading.ts";
import { gaugesDrawnOn } from "#shared/rules/models.ts";
import { mayBillUnseen } from "#shared/rules/room.ts";

/** What one job has learnt of one account's gauges, with one model. */
export interface TrackRecord {
  job: string;
  model: string | null;
  savedAt: number;
  tracks: GaugeTrack[];
}

export function trackRecords(db: Database, account: AccountId): TrackRecord[] {
  return db
    .all<{ record: string }>("SELECT record FROM gauge_tracks WHERE account = ?", account)
    .map(({ record }) => JSON.parse(record) as TrackRecord);
}

export function saveTracks(db: Database, account: AccountId, record: TrackRecord): void {
  db.run(
    "INSERT OR REPLACE INTO gauge_tracks (account, job, record) VALUES (?, ?, ?)",
    account,
    record.job,
    JSON.stringify(record),
  );
}

export function stateOf(store: Store, account: Account): AccountState {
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
