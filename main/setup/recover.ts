import { renameSync } from "node:fs";
import { join } from "node:path";
import { QUOTA_RULES } from "#main/policy/facts.ts";
import { dataFolder } from "#main/store/data-folder.ts";
import { STORE_FILE, StoreError } from "#main/store/database.ts";
import { salvage } from "#main/store/salvage.ts";
import { readSpare } from "#main/store/spare.ts";
import { type Installation, openStore, type Store } from "#main/store/store.ts";
import { statOf, writeAtomically } from "#main/system/files.ts";
import { OperationError } from "#shared/operations/errors.ts";

export interface Recovery {
  keptAs: string;
  rules: number;
  /** The tables that could not be read. */
  lost: string[];
}

/** Sets a damaged store aside, and starts a new one with all that can still be read. */
export function recoverStore(installation: Installation): Recovery {
  if (!isDamaged(installation))
    throw new OperationError("conflict", "The store is sound. There is nothing to recover.");

  const folder = dataFolder(installation.env);
  const keptAs = join(folder, `damaged-${Date.now()}.db`);
  const file = join(folder, STORE_FILE);
  let lost: string[] = [];
  // The damaged store stays in place until the new one is whole, so a failure can be tried again.
  writeAtomically(file, (draft) => {
    lost = salvage(file, draft, readSpare(folder));
    for (const suffix of ["-shm", "-wal", "-journal", ""]) {
      if (statOf(file + suffix)) renameSync(file + suffix, keptAs + suffix);
    }
  });

  const store = openStore(installation);
  try {
    return { keptAs, lost, rules: store.settings.get(QUOTA_RULES).length };
  } finally {
    store.db.close();
  }
}

function isDamaged(installation: Installation): boolean {
  let store: Store | undefined;
  try {
    store = openStore(installation);
    return !store.db.isSound();
  } catch (error) {
    if (error instanceof StoreError && error.trouble === "damaged") return true;
    throw error;
  } finally {
    store?.db.close();
  }
}
