import { rmSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "es-toolkit";
import { QUOTA_RULES } from "#main/policy/facts.ts";
import { dataFolder } from "#main/store/data-folder.ts";
import { STORE_FILE, StoreError } from "#main/store/database.ts";
import { releaseClosedDatabases } from "#main/store/release-files.ts";
import { salvage } from "#main/store/salvage.ts";
import { readSpare } from "#main/store/spare.ts";
import { type Installation, openStore, type Store } from "#main/store/store.ts";
import { statOf } from "#main/system/files.ts";
import { system } from "#main/system/this-system.ts";
import { OperationError } from "#shared/operations/errors.ts";

export interface Recovery {
  keptAs: string;
  rules: number;
  /** The tables that could not be read. */
  lost: string[];
}

/** Sets a damaged store aside, and starts a new one with all that can still be read. */
export async function recoverStore(installation: Installation): Promise<Recovery> {
  if (!isDamaged(installation))
    throw new OperationError("conflict", "The store is sound. There is nothing to recover.");

  const folder = dataFolder(installation.env);
  const keptAs = join(folder, `damaged-${Date.now()}.db`);
  const file = join(folder, STORE_FILE);
  // The damaged store stays in place until the new one is whole, so a failure can be tried again.
  const draft = join(folder, `recovered-${process.pid}.db`);
  let lost: string[];
  try {
    lost = salvage(file, draft, readSpare(folder));
    await releaseClosedDatabases();
    setAside(file, keptAs);
    system.renameOver(draft, file);
  } catch (error) {
    attempt(() => rmSync(draft));
    throw error;
  }

  const store = openStore(installation);
  try {
    return { keptAs, lost, rules: store.settings.get(QUOTA_RULES).length };
  } finally {
    store.db.close();
  }
}

function setAside(file: string, keptAs: string): void {
  try {
    for (const suffix of ["-shm", "-wal", "-journal", ""]) {
      if (statOf(file + suffix)) system.renameOver(file + suffix, keptAs + suffix);
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EBUSY") throw error;
    throw new OperationError(
      "unavailable",
      `${file} is in use. Close the app, \`spillway serve\` and your agents, then try again.`,
    );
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
