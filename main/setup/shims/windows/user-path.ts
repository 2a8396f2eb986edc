import { join, resolve } from "node:path";
import { attempt } from "es-toolkit";
import type { Setting } from "#main/store/settings.ts";
import type { Store } from "#main/store/store.ts";
import { readStoredPath, type StoredPath, writeUserPath } from "#main/system/windows-path.ts";
import { OperationError } from "#shared/operations/errors.ts";

/** A folder of the user's choice may be on their PATH for reasons of their own too. */
const PUT_ON_PATH: Setting<string[]> = { key: "foldersPutOnPath", initial: [] };

export function putFirstOnUserPath(store: Store, folder: string): void {
  if (folder.includes(";"))
    throw new OperationError("invalid", `${folder} cannot be on PATH, as it has a semicolon.`);

  const stored = readStoredPath("user", store.env);
  if (isSameFolder(stored.entries[0], folder)) return;

  const entries = [folder, ...withoutOurs(store, stored, folder)];
  store.settings.update(PUT_ON_PATH, (earlier) => [...new Set([...earlier, folder])]);
  writeUserPath({ ...stored, entries }, store.env);
}

export function takeOffUserPath(store: Store, folder: string): void {
  const wasPutThere = store.settings.get(PUT_ON_PATH).includes(folder);
  const [error, stored] = attempt<StoredPath, Error>(() => readStoredPath("user", store.env));
  if (error && wasPutThere) throw error;
  if (!stored) return;

  const entries = withoutOurs(store, stored, folder);
  if (entries.length < stored.entries.length) writeUserPath({ ...stored, entries }, store.env);
  store.settings.update(PUT_ON_PATH, (earlier) => earlier.filter((other) => other !== folder));
}

function withoutOurs(store: Store, { entries }: StoredPath, folder: string): string[] {
  // Only our shims are there, also when the user added it by hand.
  if (isSameFolder(folder, join(store.folder, "shims")))
    return entries.filter((entry) => !isSameFolder(entry, folder));

  const ours = store.settings.get(PUT_ON_PATH).includes(folder) ? entries.indexOf(folder) : -1;
  return entries.filter((_, index) => index !== ours);
}

function isSameFolder(entry: string | undefined, folder: string): boolean {
  return Boolean(entry) && resolve(entry ?? "").toLowerCase() === resolve(folder).toLowerCase();
}
