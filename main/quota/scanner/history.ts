import type { Database } from "#main/store/database.ts";
import { manyRows } from "#main/store/many-rows.ts";
import type { AccountId, Reading } from "#shared/quota/account.ts";
import { type Gauge, isSameGauge, isSameReset } from "#shared/quota/gauge.ts";
import type { Stretch } from "#shared/quota/history.ts";
import { FRESH_FOR } from "#shared/quota/reading.ts";
import { DAY } from "#shared/time.ts";

interface Row {
  first_at: number;
  last_at: number;
  gauges: string;
}

export class History {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(id: AccountId, { readAt, gauges }: Pick<Reading, "readAt" | "gauges">): void {
    const last = this.at(id, readAt);
    const goesOn = last && readAt - last.lastAt < FRESH_FOR && areEqual(last.gauges, gauges);
    this.#db.run(
      "INSERT OR REPLACE INTO history (account_id, first_at, last_at, gauges) VALUES (?, ?, ?, ?)",
      id,
      goesOn ? last.firstAt : readAt,
      goesOn ? Math.max(last.lastAt, readAt) : readAt,
      JSON.stringify(goesOn ? last.gauges : gauges),
    );
  }

  /** The latest stretch that began by this instant. */
  at(id: AccountId, instant: number): Stretch | undefined {
    const row = this.#db.get<Row>(
      "SELECT * FROM history WHERE account_id = ? AND first_at <= ? ORDER BY first_at DESC LIMIT 1",
      id,
      instant,
    );
    return row && toStretch(row);
  }

  /**
   * Oldest first, starting with the stretch that was in force at that instant. What a clock that
   * ran ahead recorded is left out.
   */
  since(id: AccountId, instant: number): Stretch[] {
    const start = this.at(id, instant)?.firstAt ?? instant;
    return manyRows<Stretch>(
      this.#db,
      `SELECT concat('{"firstAt":', first_at, ',"lastAt":', last_at, ',"gauges":', gauges, '}') AS row
       FROM history WHERE account_id = ? AND first_at BETWEEN ? AND ? ORDER BY first_at`,
      id,
      start,
      Date.now() + DAY,
    );
  }
}

function toStretch(row: Row): Stretch {
  return { firstAt: row.first_at, lastAt: row.last_at, gauges: JSON.parse(row.gauges) as Gauge[] };
}

function areEqual(these: readonly Gauge[], those: readonly Gauge[]): boolean {
  const isEqual = (a: Gauge, b: Gauge | undefined): boolean =>
    b !== undefined &&
    isSameGauge(a, b) &&
    a.usedPercent === b.usedPercent &&
    isSameReset(a.resetsAt, b.resetsAt);
  return (
    these.length === those.length && these.every((gauge, index) => isEqual(gauge, those[index]))
  );
}
