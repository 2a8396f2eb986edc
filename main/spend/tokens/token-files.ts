import type { Database } from "#main/store/database.ts";
import { manyRows } from "#main/store/many-rows.ts";
import { isStillRunning, markOf, type ProcessMark } from "#main/system/process-mark.ts";
import { messageOf } from "#shared/operations/errors.ts";

export interface Progress {
  /** In bytes. */
  done: number;
  total: number;
}

interface FileRecord {
  path: string;
  stamp: string;
  bookmark: string | null;
  problem: string | null;
}

/** How far the reading has come. It writes only what has changed, since every write wakes the app. */
export class TokenFiles {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  stamps(): Map<string, string> {
    return new Map(
      manyRows<[string, string]>(
        this.#db,
        "SELECT json_array(path, stamp) AS row FROM token_files",
      ),
    );
  }

  isEmpty(): boolean {
    return !this.#db.get("SELECT 1 FROM token_files UNION ALL SELECT 1 FROM token_parts LIMIT 1");
  }

  bookmarkOf(path: string): string | null {
    const sql = "SELECT bookmark FROM token_files WHERE path = ?";
    return this.#db.get<FileRecord>(sql, path)?.bookmark ?? null;
  }

  put({ path, stamp, bookmark, problem }: FileRecord): void {
    this.#db.run(
      `INSERT INTO token_files (path, stamp, bookmark, problem) VALUES (?1, ?2, ?3, ?4)
       ON CONFLICT DO UPDATE SET stamp = ?2, bookmark = ?3, problem = ?4 WHERE stamp <> ?2`,
      path,
      stamp,
      bookmark,
      problem,
    );
  }

  /** For files that are gone. What they held stays counted. */
  forget(paths: readonly string[]): void {
    const sql = "DELETE FROM token_files WHERE path IN (SELECT value FROM json_each(?))";
    if (paths.length > 0) this.#db.run(sql, JSON.stringify(paths));
  }

  /** The first few, and how many there are. */
  problems(most: number): { count: number; files: { file: string; problem: string }[] } {
    const rows = this.#db.all<{ file: string; problem: string; count: number }>(
      `SELECT path AS file, problem, count(*) OVER () AS count FROM token_files
       WHERE problem IS NOT NULL LIMIT ?`,
      most,
    );
    return {
      count: rows[0]?.count ?? 0,
      files: rows.map(({ file, problem }) => ({ file, problem })),
    };
  }

  /** Null ends it, also for readers that were killed. */
  noteProgress(progress: Progress | null): void {
    if (progress) {
      const sql =
        "INSERT OR REPLACE INTO token_readers (pid, mark, done, total) VALUES (?, ?, ?, ?)";
      this.#db.run(sql, process.pid, markOf(process.pid), progress.done, progress.total);
    } else this.#db.run("DELETE FROM token_readers");
  }

  /** Of a long read that is under way, in any process. */
  progress(): Progress | null {
    const reader = this.#db
      .all<Progress & { pid: number; mark: ProcessMark }>("SELECT * FROM token_readers")
      .find(({ pid, mark }) => isStillRunning(pid, mark));
    return reader ? { done: reader.done, total: reader.total } : null;
  }
}

export function cannotBeRead(error: unknown): string {
  return `it cannot be read (${messageOf(error).split(",")[0]})`;
}
