import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  DatabaseSync,
  type DatabaseSyncInstance,
  type StatementSyncInstance,
} from "@photostructure/sqlite";
import { statOf } from "#main/system/files.ts";
import { messageOf, OperationError } from "#shared/operations/errors.ts";
import { SECOND } from "#shared/time.ts";
import { journalModeIn } from "./journal.ts";
import { migrate, MIGRATIONS, viewAsMigrated } from "./migrations/migrations.ts";
import { setSpareAside, withSpare } from "./spare.ts";
import { formatOf } from "./tables.ts";

export const STORE_FILE = "spillway.db";

/** How many times over a writer's patience is renewed while others keep committing. */
const MAX_WAITS = 10;

/** About twenty launches. */
const LONG_LOG_BYTES = 500_000;

type Value = string | number | bigint | null | Uint8Array;

/** The one SQLite file that the app and every command share. */
export class Database {
  readonly file: string;
  readonly #sqlite: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();
  readonly #beforeCommit = new Set<(db: Database) => void>();
  /** While an older store could not be migrated: the views through which it is read. */
  #views: string[] | null = null;

  /** `patience` is how long to wait for another process's write. */
  constructor(folder: string, patience = 10 * SECOND) {
    this.file = join(folder, STORE_FILE);
    this.#sqlite = this.#guard(() => {
      // Closing any descriptor of a file drops this process's locks on it, so only touch a new one.
      if (!statOf(this.file)) {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        closeSync(openSync(this.file, "a", 0o600));
      }
      return new DatabaseSync(this.file, { timeout: patience });
    });
    try {
      this.#open(patience);
    } catch (error) {
      this.#sqlite.close();
      throw error;
    }
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#guard(() => this.#prepare(sql).all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Value[]): number {
    this.#migrateIfBehind();
    return this.#guard(() => Number(this.#prepare(sql).run(...values).changes));
  }

  /** Takes the write lock first, so that what `work` reads still holds when it writes. */
  transaction<T>(work: () => T): T {
    if (this.#sqlite.isTransaction) return work();

    this.#migrateIfBehind();
    this.#takeWriteLock();
    try {
      const result = work();
      for (const finish of this.#beforeCommit) this.#guard(() => finish(this));
      this.#exec("COMMIT");
      return result;
    } finally {
      this.#beforeCommit.clear();
      if (this.#sqlite.isTransaction) this.#exec("ROLLBACK");
    }
  }

  /** Runs it once, as the last step of the transaction that is under way. */
  beforeCommit(finish: (db: Database) => void): void {
    this.#beforeCommit.add(finish);
  }

  /** Differs after any write, by this process or another. */
  revision(): string {
    return JSON.stringify(
      this.get("SELECT data_version, total_changes() FROM pragma_data_version"),
    );
  }

  isSound(): boolean {
    return this.get<{ quick_check: string }>("PRAGMA quick_check(1)")?.quick_check === "ok";
  }

  close(): void {
    this.#statements.clear();
    if (!this.#sqlite.isOpen) return;
    this.#emptyLongLog();
    this.#sqlite.close();
  }

  // The addon really closes only as the process winds down, which a shim skips. So the log would
  // grow with every launch, and each would read all of it.
  #emptyLongLog(): void {
    if ((statOf(`${this.file}-wal`)?.size ?? 0) < LONG_LOG_BYTES) return;
    try {
      this.#sqlite.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
    } catch {
      // The log is whole, and a later process tries again.
    }
  }

  #open(patience: number): void {
    const found = this.#guard(() => formatOf(this.#sqlite));
    if (found > MIGRATIONS.length) {
      throw new OperationError(
        "unavailable",
        `The store ${this.file} is from a newer Spillway (format ${found}; this one reads up to ${MIGRATIONS.length}). Update Spillway. The file was left as it is.`,
      );
    }
    this.#exec("PRAGMA synchronous = FULL");
    if (found === MIGRATIONS.length) return;

    this.#chooseJournal(Date.now() + patience);
    try {
      this.#migrate();
    } catch (error) {
      // Its rules still hold while it can be read.
      if (found === 0 || !(error instanceof StoreError) || error.trouble === "damaged") throw error;
    }
  }

  #migrate(): void {
    try {
      withSpare(this, () =>
        this.#guard(() => {
          if (formatOf(this.#sqlite) === 0) setSpareAside(dirname(this.file));
          migrate(this.#sqlite);
        }),
      );
    } catch (error) {
      this.#views = this.#guard(() => viewAsMigrated(this.#sqlite));
      throw error;
    }
  }

  /** Before a write, which then fails for the true reason, or finds today's tables. */
  #migrateIfBehind(): void {
    if (!this.#views) return;
    for (const view of this.#views) this.#exec(`DROP VIEW temp."${view}"`);
    this.#views = null;
    this.#migrate();
  }

  // SQLite keeps no queue, so in a crowd one writer can lose every turn. That store is not stuck.
  #takeWriteLock(): void {
    for (let waits = 1; ; waits++) {
      const before = this.revision();
      try {
        return this.#exec("BEGIN IMMEDIATE");
      } catch (error) {
        if (!isLocked(error) || waits === MAX_WAITS || this.revision() === before) throw error;
      }
    }
  }

  // SQLite does not wait for this one lock, and many processes may meet a new store at once.
  #chooseJournal(deadline: number): void {
    const mode = journalModeIn(dirname(this.file));
    for (;;) {
      try {
        return this.#exec(`PRAGMA journal_mode = ${mode}`);
      } catch (error) {
        // An older version still has its log open. Its rules must hold, and `doctor` tells the rest.
        if (isLocked(error) && mode !== "WAL") return;
        if (!isLocked(error) || Date.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
    }
  }

  #prepare(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #exec(sql: string): void {
    this.#guard(() => this.#sqlite.exec(sql));
  }

  #guard<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      const trouble = TROUBLES.find(({ sign }) => sign.test(messageOf(error)));
      throw trouble ? new StoreError(this.file, trouble) : error;
    }
  }
}

function isLocked(error: unknown): boolean {
  return error instanceof StoreError && error.trouble === "locked";
}

const TROUBLES = [
  {
    name: "locked",
    sign: /is locked/,
    advice: "is locked by another program. End that program, or try again.",
  },
  {
    name: "full",
    sign: /disk is full|disk I\/O|ENOSPC|EDQUOT|EFBIG/,
    advice: "cannot be written: the disk is full or failing. Free some space.",
  },
  {
    name: "read-only",
    sign: /readonly|unable to open|EACCES|EROFS|EPERM|ENOTDIR|EEXIST/,
    advice: "cannot be opened for writing. Check its folder's permissions, or set SPILLWAY_HOME.",
  },
  {
    name: "damaged",
    sign: /malformed|not a database|no such table/,
    advice: "is damaged, and was left as it is. Run `spillway rules recover`.",
  },
] as const;

export class StoreError extends OperationError {
  readonly trouble: (typeof TROUBLES)[number]["name"];

  constructor(file: string, { name, advice }: (typeof TROUBLES)[number]) {
    super("unavailable", `The store ${file} ${advice}`);
    this.trouble = name;
  }
}
