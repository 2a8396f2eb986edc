import type { Database } from "#main/store/database.ts";
import { manyRows } from "#main/store/many-rows.ts";
import type { Account } from "#shared/quota/account.ts";
import type { Tokens } from "#shared/spend/tokens.ts";
import { MINUTE } from "#shared/time.ts";
import { type Part, partsSince } from "./parts.ts";

/** The replies of one part in one minute. */
export interface Spent extends Tokens {
  part: Part;
  firstAt: number;
  lastAt: number;
  replies: number;
}

type Row = [number, number, number, number, number, number, number, number];

/** Oldest first. */
export function repliesSince(db: Database, since: number, accounts: readonly Account[]): Spent[] {
  const rows = manyRows<Row>(
    db,
    `SELECT json_array(part_id, first_at, last_at, replies, input, cache_write, cache_read, output) AS row
     FROM token_minutes WHERE minute > ?`,
    since - MINUTE,
  );
  const parts = partsSince(db, since - MINUTE, accounts);

  const spent: Spent[] = [];
  for (const [id, firstAt, lastAt, replies, input, cacheWrite, cacheRead, output] of rows) {
    const part = parts.get(id);
    if (part) spent.push({ part, firstAt, lastAt, replies, input, cacheWrite, cacheRead, output });
  }
  return spent.sort((a, b) => a.firstAt - b.firstAt);
}
