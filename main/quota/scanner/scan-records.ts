import type { Scan } from "#main/providers/provider.ts";
import type { Database } from "#main/store/database.ts";
import type { AccountId, Reading } from "#shared/quota/account.ts";
import { type LimitHit, placeLimit } from "#shared/quota/limit.ts";
import { isAhead } from "#shared/time.ts";
import { type Defaults, withDefaults } from "#shared/with-defaults.ts";
import { History } from "./history.ts";
import { afterScan, NEVER_SCANNED, type ScanRecord } from "./schedule.ts";

export class ScanRecords {
  readonly history: History;
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
    this.history = new History(db);
  }

  get(id: AccountId): ScanRecord {
    const row = this.#db.get<{ record: string }>(
      "SELECT record FROM scans WHERE account_id = ?",
      id,
    );
    return row ? upgrade(JSON.parse(row.record) as ScanRecord) : NEVER_SCANNED;
  }

  /** Of all the processes that want this account read, exactly one gets true. */
  lease(id: AccountId, isWanted: (record: ScanRecord) => boolean, now: number): boolean {
    return (
      isWanted(this.get(id)) &&
      this.#db.transaction(() => {
        const record = this.get(id);
        if (!isWanted(record)) return false;
        this.#put(id, { ...record, leasedAt: now });
        return true;
      })
    );
  }

  /** Stores a scan's outcome, and gives up its lease. */
  finish(id: AccountId, scan: Scan, now: number): void {
    this.#db.transaction(() => {
      const record = afterScan(this.get(id), scan, now);
      this.#put(id, record);
      if (record.reading && record.reading === scan.reading) this.history.add(id, record.reading);
    });
  }

  /** Tells every process that a run on this account has hit a limit. */
  noteLimit(id: AccountId, hit: LimitHit): void {
    const now = Date.now();
    const isNews = ({ limit }: ScanRecord): boolean =>
      !limit || hit.at > limit.at || isAhead(limit.at, now);
    if (isAhead(hit.at, now) || !isNews(this.get(id))) return;

    this.#db.transaction(() => {
      const record = this.get(id);
      if (isNews(record)) this.#put(id, { ...record, limit: placeLimit(hit, record.reading) });
    });
  }

  release(id: AccountId): void {
    this.#db.transaction(() => this.#put(id, { ...this.get(id), leasedAt: null }));
  }

  forget(id: AccountId): void {
    this.#db.run("DELETE FROM scans WHERE account_id = ?", id);
    this.#db.run("DELETE FROM history WHERE account_id = ?", id);
    this.#db.run("DELETE FROM saved_replies WHERE account_id = ?", id);
  }

  #put(id: AccountId, record: ScanRecord): void {
    this.#db.run(
      "INSERT OR REPLACE INTO scans (account_id, record) VALUES (?, ?)",
      id,
      JSON.stringify(record),
    );
  }
}

const READING_DEFAULTS: Defaults<
  Reading,
  "readAt" | "gauges" | "unmeasured" | "isPartial" | "modelsByPool"
> = {
  plan: null,
  overage: null,
  refusal: null,
};

function upgrade(stored: ScanRecord): ScanRecord {
  const record = withDefaults(stored, NEVER_SCANNED);
  return { ...record, reading: record.reading && withDefaults(record.reading, READING_DEFAULTS) };
}
