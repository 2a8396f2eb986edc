import { PROVIDERS } from "#main/providers/providers.ts";
import type { Store } from "#main/store/store.ts";
import { findLogs } from "./find-logs.ts";
import { READS_TOKENS } from "./switch.ts";
import { TokenFiles, cannotBeRead } from "./token-files.ts";

/**
 * Counts what is new in the CLIs' conversation files. Any number of processes may do so at once,
 * and one may be killed at any point: a reply is counted together with the bookmark past it.
 */
export async function readLogs(store: Store): Promise<void> {
  if (!store.settings.get(READS_TOKENS)) return;

  const files = new TokenFiles(store.db);
  const stamps = files.stamps();
  const noteUnlisted = (path: string, error: unknown): void => {
    if (!stamps.delete(path))
      files.put({ path, stamp: "", bookmark: null, problem: cannotBeRead(error) });
  };
  const found = (
    await Promise.all(PROVIDERS.map((each) => findLogs(store, each, noteUnlisted)))
  ).flat();
  const changed = found.filter(({ path, stamp }) => stamps.get(path) !== stamp);
  for (const { path } of found) stamps.delete(path);
  files.forget([...stamps.keys()]);

  // Loaded here, since most reads find nothing new.
  if (changed.length > 0) await (await import("./read-changed.ts")).readChanged(store, changed);
}
