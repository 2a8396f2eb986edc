import { basename, dirname } from "node:path";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { sum } from "es-toolkit";
import type { Store } from "#main/store/store.ts";
import { countReplies } from "./count-replies.ts";
import { digestAll } from "./digest-all.ts";
import type { Digest } from "./digest.ts";
import type { FoundLog } from "./find-logs.ts";
import { replyCount } from "./packed-replies.ts";
import { TokenFiles } from "./token-files.ts";

/** Each write holds the store for some hundredths of a second, so that a launch does not wait. */
const REPLIES_PER_WRITE = 8000;
const BYTES_PER_WRITE = 128 * 1024 * 1024;

export async function readChanged(store: Store, changed: readonly FoundLog[]): Promise<void> {
  const files = new TokenFiles(store.db);
  const logs = originalsFirst(changed);
  const requests = logs.map(({ provider, path }) => ({
    provider,
    path,
    bookmark: files.bookmarkOf(path),
  }));
  // Of a file that was read before, only the end is new.
  const sizes = logs.map(({ size }, index) => (requests[index]?.bookmark ? 0 : size));
  const progress = { done: 0, total: sum(sizes) };
  const isLong = progress.total > BYTES_PER_WRITE;
  if (isLong) files.noteProgress(progress);

  let unsaved: (FoundLog & Digest)[] = [];
  let [index, replies, bytes] = [0, 0, 0];
  try {
    for await (const digest of digestAll(requests, {
      bytes: progress.total,
      cliFolder: store.cliFolder,
    })) {
      const log = logs[index] as FoundLog;
      unsaved.push({ ...log, ...digest, stamp: digest.isWorthRetrying ? "" : log.stamp });
      replies += replyCount(digest);
      bytes += sizes[index++] ?? 0;
      if (index < logs.length && replies < REPLIES_PER_WRITE && bytes < BYTES_PER_WRITE) continue;

      progress.done += bytes;
      const isStillWanted = countReplies(store, unsaved, () => {
        for (const each of unsaved) files.put(each);
        if (isLong) files.noteProgress(progress);
      });
      if (!isStillWanted) return;
      [unsaved, replies, bytes] = [[], 0, 0];
      await letOthersRun();
    }
  } finally {
    if (isLong) files.noteProgress(null);
  }
}

/**
 * A reply belongs to the file in which it is first met. A fork is younger than its parent, and a
 * conversation that went on under another account is longer there.
 */
function originalsFirst(logs: readonly FoundLog[]): FoundLog[] {
  const named = logs.map((log) => ({
    log,
    name: `${basename(dirname(log.path))}/${basename(log.path)}`,
  }));
  const firstBorn = new Map<string, number>();
  for (const { log, name } of named)
    firstBorn.set(name, Math.min(log.bornAt, firstBorn.get(name) ?? Infinity));

  return named
    .map(({ log, name }) => ({ log, at: firstBorn.get(name) ?? 0 }))
    .toSorted((a, b) => a.at - b.at || a.log.size - b.log.size || a.log.bornAt - b.log.bornAt)
    .map(({ log }) => log);
}
