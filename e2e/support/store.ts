import { join } from "node:path";
import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";
import type { Sandbox } from "./sandbox.ts";

export function storeFile(box: Sandbox): string {
  return join(box.spillwayHome, "spillway.db");
}

/** Reaches into the store, as another program on the machine could. */
export async function withStore<T>(
  box: Sandbox,
  work: (db: DatabaseSyncInstance) => T,
): Promise<Awaited<T>> {
  const db = new DatabaseSync(storeFile(box), { timeout: 10_000 });
  try {
    return await work(db);
  } finally {
    db.close();
  }
}

/** Makes it look as if every account was last read ten minutes ago. */
export async function ageReadings(box: Sandbox): Promise<void> {
  await withStore(box, (db) => {
    db.exec(`UPDATE scans SET record = json_replace(record,
      '$.reading.readAt', record ->> '$.reading.readAt' - 600000,
      '$.attempts', json_array(record ->> '$.attempts[#-1]' - 600000))`);
  });
}
