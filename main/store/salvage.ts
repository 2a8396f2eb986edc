import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";
import { journalModeIn } from "./journal.ts";
import { migrate, MIGRATIONS } from "./migrations/migrations.ts";
import type { Spare } from "./spare.ts";
import { columnsOf, formatOf, tablesOf } from "./tables.ts";

const SQLITE_FULL = 13;

/**
 * Makes a new store of each table that can be read in a damaged one, and of the spare copy in
 * place of those that cannot. Returns the tables that are lost.
 */
export function salvage(damagedFile: string, newFile: string, spare: Spare | null): string[] {
  writeFileSync(newFile, "", { mode: 0o600 });
  const sqlite = new DatabaseSync(newFile, { enableForeignKeyConstraints: false });
  try {
    // Rows are copied in their own format, so that the migrations then see them.
    const format = unlessDamaged(() => {
      sqlite.prepare("ATTACH ? AS damaged").run(damagedFile);
      return formatOf(sqlite, "damaged");
    });
    sqlite.exec("BEGIN");
    migrate(sqlite, Math.min(format || Infinity, MIGRATIONS.length));
    sqlite.exec("COMMIT");
    const unread = tablesOf(sqlite).filter((table) => !format || !copy(sqlite, table));
    if (format !== undefined) sqlite.exec("DETACH damaged");

    migrate(sqlite);
    const restored = spare ? restore(sqlite, spare, unread) : [];
    sqlite.exec(`PRAGMA main.journal_mode = ${journalModeIn(dirname(newFile))}`);
    return unread.filter((table) => !restored.includes(table));
  } finally {
    sqlite.close();
  }
}

function copy(sqlite: DatabaseSyncInstance, table: string): boolean {
  const columns = columnsOf(sqlite, table)
    .map(({ name }) => `[${name}]`)
    .join(", ");
  const sql = `INSERT INTO main.[${table}] (${columns})
    SELECT ${columns} FROM damaged.[${table}] NOT INDEXED`;
  return unlessDamaged(() => sqlite.prepare(sql).run()) !== undefined;
}

/** Returns the tables that are whole again. One that could be read is never older than the spare. */
function restore(sqlite: DatabaseSyncInstance, spare: Spare, unread: string[]): string[] {
  if (unread.includes("settings")) {
    const insert = sqlite.prepare("INSERT OR REPLACE INTO settings (key, value) VALUES (?, ?)");
    for (const [key, value] of Object.entries(spare.settings ?? { quotaRules: spare.rules ?? [] }))
      insert.run(key, JSON.stringify(value));
  }
  if (unread.includes("accounts")) {
    for (const account of spare.accounts) {
      const columns = Object.keys(account);
      const sql = `INSERT INTO accounts (${columns.join()}) VALUES (${columns.map(() => "?").join()})`;
      sqlite.prepare(sql).run(...Object.values(account));
    }
  }
  // Format 1 kept no other settings, and kept the accounts only when a rule was saved.
  return spare.settings ? ["settings", "accounts"] : [];
}

/** A full disk is no damage, and must not pass for a lost table. */
function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as { errcode?: number }).errcode === SQLITE_FULL) throw error;
    return undefined;
  }
}
