import type { Database } from "#main/store/database.ts";
import type { ActivityEntry } from "#shared/operations/activity.ts";
import { toIso } from "#shared/time.ts";
import { type PackedTrace, packTrace, unpackTrace } from "./traces.ts";

type Headline = Pick<ActivityEntry, "kind" | "outcome" | "summary">;
export type NewActivity = Headline & Partial<Omit<ActivityEntry, "id" | "at">>;

export interface ActivityFilter {
  kinds?: string[] | undefined;
  outcomes?: string[] | undefined;
  provider?: string | undefined;
  beforeId?: number | undefined;
  limit: number;
  /** An entry has a line for each rule, so these are most of what is read. */
  withTraces?: boolean;
}

type Detail = Omit<ActivityEntry, "id" | "at" | "kind" | "outcome" | "provider" | "trace"> & {
  /** Format 1 stored the lines as they are. */
  trace: ActivityEntry["trace"] | PackedTrace;
};
type Row = Pick<ActivityEntry, "id" | "kind" | "outcome" | "provider"> & {
  at: number;
  detail: string;
};

export class ActivityLog {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  record(entry: NewActivity, now = Date.now()): void {
    const { summary, accountId = null, origin = null, ruleIds = [], trace = [] } = entry;
    this.#db.transaction(() => {
      const packed = trace.length > 0 ? packTrace(this.#db, trace) : [];
      const detail: Detail = { summary, accountId, origin, ruleIds, trace: packed };
      this.#db.run(
        "INSERT INTO activity (at, kind, outcome, provider, detail) VALUES (?, ?, ?, ?, ?)",
        now,
        entry.kind,
        entry.outcome,
        entry.provider ?? null,
        JSON.stringify(detail),
      );
    });
  }

  /** A change to the rules or settings, with who made it. */
  recordChange(summary: string, caller: string, ruleIds: string[] = []): void {
    this.record({ kind: "change", outcome: "done", summary, origin: caller, ruleIds });
  }

  list({
    kinds,
    outcomes,
    provider,
    beforeId,
    limit,
    withTraces = true,
  }: ActivityFilter): ActivityEntry[] {
    const rows = this.#db.all<Row>(
      `SELECT * FROM activity
       WHERE id < ?1
         AND (?2 IS NULL OR kind IN (SELECT value FROM json_each(?2)))
         AND (?3 IS NULL OR outcome IN (SELECT value FROM json_each(?3)))
         AND (?4 IS NULL OR provider = ?4)
       ORDER BY id DESC LIMIT ?5`,
      beforeId ?? Number.MAX_SAFE_INTEGER,
      kinds ? JSON.stringify(kinds) : null,
      outcomes ? JSON.stringify(outcomes) : null,
      provider ?? null,
      limit,
    );
    return rows.map(({ at, detail, ...row }) => {
      const { trace, ...rest } = JSON.parse(detail) as Detail;
      const wanted = withTraces ? trace : [];
      const lines = Array.isArray(wanted) ? wanted : unpackTrace(this.#db, wanted);
      return { ...row, at: toIso(at), ...rest, trace: lines };
    });
  }

  forget({ before, keepAtMost }: { before: number; keepAtMost: number }): void {
    this.#db.run(
      "DELETE FROM activity WHERE at < ? OR id <= (SELECT max(id) FROM activity) - ?",
      before,
      keepAtMost,
    );
    this.#db.run(
      `DELETE FROM trace_outlines WHERE id NOT IN
         (SELECT coalesce(detail ->> '$.trace.outlineId', -1) FROM activity)`,
    );
  }
}
