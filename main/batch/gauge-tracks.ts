import type { Database } from "#main/store/database.ts";
import type { GaugeTrack } from "#shared/admission/gauge-cost.ts";
import type { AccountId } from "#shared/quota/account.ts";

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
