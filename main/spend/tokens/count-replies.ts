import { memoize } from "es-toolkit";
import type { Database } from "#main/store/database.ts";
import type { Store } from "#main/store/store.ts";
import { canonical } from "#main/system/files.ts";
import { addTokens, growthOf, noTokens, type Tokens, totalOf } from "#shared/spend/tokens.ts";
import { MINUTE } from "#shared/time.ts";
import type { FoundLog } from "./find-logs.ts";
import {
  type Context,
  replyCount,
  type KeyedReply,
  type PackedReplies,
  replyAt,
} from "./packed-replies.ts";
import { READS_TOKENS } from "./switch.ts";

export type CountedLog = Pick<FoundLog, "provider" | "foundWith"> & PackedReplies;

/** The first sight of a reply, with the largest counts of all its copies. */
interface Sighting {
  reply: KeyedReply;
  log: CountedLog;
}

interface Minute extends Tokens {
  minute: number;
  partId: number;
  firstAt: number;
  lastAt: number;
  replies: number;
}

/**
 * Adds the replies that are new, and what known ones have grown by, in one transaction with
 * `alongside`. False when the reading was switched off meanwhile.
 */
export function countReplies(
  { db, settings }: Store,
  logs: readonly CountedLog[],
  alongside: () => void,
): boolean {
  const sightings = sightingsIn(logs);
  const keys = [...Float64Array.from(sightings.keys()).sort()];

  return db.transaction(() => {
    if (!settings.get(READS_TOKENS)) return false;

    const known = countedBefore(db, keys);
    const partOf = partFinder(db);
    const minutes = new Map<string, Minute>();
    let open: Minute | undefined;
    for (const [key, sighting] of sightings) {
      const { reply } = sighting;
      const before = known.get(key);
      const growth = before ? growthOf(reply, before) : reply;
      if (totalOf(growth) === 0) {
        sightings.delete(key);
        continue;
      }
      // No count of it may shrink, or it would count again when it grew back.
      if (before) addTokens(reply, growthOf(before, reply));

      const { at } = reply;
      const [minute, partId] = [at - (at % MINUTE), partOf(sighting)];
      if (open?.minute !== minute || open.partId !== partId) {
        const name = `${minute} ${partId}`;
        open = minutes.get(name) ?? {
          minute,
          partId,
          firstAt: at,
          lastAt: at,
          replies: 0,
          ...noTokens(),
        };
        minutes.set(name, open);
      }
      open.firstAt = Math.min(open.firstAt, at);
      open.lastAt = Math.max(open.lastAt, at);
      open.replies += before ? 0 : 1;
      addTokens(open, growth);
    }

    saveReplies(db, keys, sightings);
    for (const minute of minutes.values()) saveMinute(db, minute);
    alongside();
    return true;
  });
}

function sightingsIn(logs: readonly CountedLog[]): Map<number, Sighting> {
  const sightings = new Map<number, Sighting>();
  for (const log of logs) {
    for (let index = 0; index < replyCount(log); index++) {
      const reply = replyAt(log, index);
      const first = sightings.get(reply.key)?.reply;
      if (first) addTokens(first, growthOf(reply, first));
      else sightings.set(reply.key, { reply, log });
    }
  }
  return sightings;
}

function countedBefore(db: Database, keys: readonly number[]): Map<number, Tokens> {
  const rows = db.all<Tokens & { key: number }>(
    `SELECT known.key, input, cache_write AS cacheWrite, cache_read AS cacheRead, output
     FROM json_each(?) CROSS JOIN token_replies AS known ON known.key = value`,
    JSON.stringify(keys),
  );
  return new Map(rows.map((row) => [row.key, row]));
}

/** One statement for all, in the order of the table: a call for each row costs more than the row. */
function saveReplies(
  db: Database,
  keys: readonly number[],
  sightings: Map<number, Sighting>,
): void {
  const rows: number[][] = [];
  for (const key of keys) {
    const tokens = sightings.get(key)?.reply;
    if (tokens) rows.push([key, tokens.input, tokens.cacheWrite, tokens.cacheRead, tokens.output]);
  }
  db.run(
    `INSERT OR REPLACE INTO token_replies (key, input, cache_write, cache_read, output)
     SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(?)`,
    JSON.stringify(rows),
  );
}

function saveMinute(db: Database, sum: Minute): void {
  db.run(
    `INSERT INTO token_minutes
       (minute, part_id, first_at, last_at, replies, input, cache_write, cache_read, output)
     VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
     ON CONFLICT DO UPDATE SET first_at = min(first_at, ?3), last_at = max(last_at, ?4),
       replies = replies + ?5, input = input + ?6, cache_write = cache_write + ?7,
       cache_read = cache_read + ?8, output = output + ?9`,
    sum.minute,
    sum.partId,
    sum.firstAt,
    sum.lastAt,
    sum.replies,
    sum.input,
    sum.cacheWrite,
    sum.cacheRead,
    sum.output,
  );
}

/** Gives the id of a reply's part, which it makes if need be. Neighbours mostly share one. */
function partFinder(db: Database): (sighting: Sighting) => number {
  const realFolder = memoize(canonical);
  let last: { context: Context; id: number; from: number; until: number } | undefined;

  return ({ reply: { at, context }, log }) => {
    if (last?.context === context && at >= last.from && at < last.until) return last.id;

    const { conversation, folder, model, owner = "", resetsAt = 0 } = context;
    const { from, until } = startsAround(db, log.provider, realFolder(folder), at);
    const part = db.get<{ id: number }>(
      `INSERT INTO token_parts
         (conversation, provider, folder, model, found_with, owner, resets_at, start_at, first_at)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET first_at = min(first_at, excluded.first_at) RETURNING id`,
      conversation,
      log.provider,
      folder,
      model,
      log.foundWith.join(" "),
      owner,
      resetsAt,
      from,
      at,
    );
    last = { context, id: part?.id ?? 0, from, until };
    return last.id;
  };
}

/** Any start in a folder may have put one of its conversations on another account. */
function startsAround(
  db: Database,
  provider: string,
  folder: string,
  at: number,
): { from: number; until: number } {
  const row = db.get<{ before: number | null; after: number | null }>(
    `SELECT (SELECT max(at) FROM agent_starts WHERE provider = ?1 AND folder = ?2 AND at <= ?3) AS before,
            (SELECT min(at) FROM agent_starts WHERE provider = ?1 AND folder = ?2 AND at > ?3) AS after`,
    provider,
    folder,
    at,
  );
  return { from: row?.before ?? 0, until: row?.after ?? Infinity };
}
