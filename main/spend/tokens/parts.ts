import { memoize } from "es-toolkit";
import { findProvider } from "#main/providers/providers.ts";
import { History } from "#main/quota/scanner/history.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import type { Database } from "#main/store/database.ts";
import { manyRows } from "#main/store/many-rows.ts";
import type { Account, AccountId } from "#shared/quota/account.ts";
import { isSameReset } from "#shared/quota/gauge.ts";
import { payerOf, type Start } from "#shared/spend/payer.ts";
import { MINUTE } from "#shared/time.ts";

/** The replies of one conversation, on one model and one account. */
export interface Part {
  provider: string;
  conversation: string;
  folder: string;
  model: string;
  accountId: AccountId | null;
}

interface Row extends Omit<Part, "accountId"> {
  id: number;
  foundWith: string;
  owner: string;
  resetsAt: number;
  startAt: number;
  firstAt: number;
}

interface Opening extends Start {
  at: number;
  /** The conversation that it opened, if it has replied. */
  opened: string;
}

/**
 * The parts of every conversation that has replied since then, by id. Who paid is worked out now,
 * since an account may be added, or first read, after its files were.
 */
export function partsSince(
  db: Database,
  since: number,
  accounts: readonly Account[],
): Map<number, Part> {
  const rows = manyRows<Row>(
    db,
    `SELECT json_object('id', id, 'provider', provider, 'conversation', conversation, 'folder', folder,
       'model', model, 'foundWith', found_with, 'owner', owner, 'resetsAt', resets_at,
       'startAt', start_at, 'firstAt', first_at) AS row
     FROM token_parts WHERE conversation IN (SELECT conversation FROM token_parts
       WHERE id IN (SELECT part_id FROM token_minutes WHERE minute > ?))`,
    since,
  );
  const conversations = groupedBy(rows, ({ conversation }) => conversation);
  const openings = openingsOf(db, rows);
  const openers = groupedBy(openings, ({ opened }) => opened);
  const starts = new Map(openings.map((opening) => [opening.at, opening]));

  const identityOf = memoize((id: AccountId) => new ScanRecords(db).get(id).identity?.key);
  const accountsOn = memoize((id: string) =>
    accounts.filter(({ provider }) => provider === id).map((account) => account.id),
  );
  const plansOf = memoize((id: string) => findProvider(id)?.modelLogic.plans);
  const resetMatchesOf = memoize(
    (row: Row) => accountsOn(row.provider).filter((id) => resetsThen(db, id, row)),
    { getCacheKey: ({ provider, resetsAt }) => `${provider} ${resetsAt}` },
  );

  function payerOfRow(row: Row): AccountId | null {
    const plans = plansOf(row.provider);
    if (plans) return plans.planOf(row.model);

    const foundWith = row.foundWith ? row.foundWith.split(" ") : [];
    const named = [...foundWith, ...accountsOn(row.provider)].find(
      (id) => identityOf(id) === row.owner,
    );
    const isStranger = row.owner !== "" && foundWith.every((id) => identityOf(id));
    return payerOf({
      foundWith,
      wasCopied:
        conversations.get(row.conversation)?.some((other) => other.foundWith !== row.foundWith) ??
        false,
      resetMatches: row.resetsAt ? resetMatchesOf(row) : [],
      opener: openers.get(row.conversation)?.findLast(({ at }) => at <= row.firstAt),
      lastStart: starts.get(row.startAt),
      owner: named ?? (isStranger ? null : undefined),
    });
  }

  return new Map(rows.map((row) => [row.id, Object.assign(row, { accountId: payerOfRow(row) })]));
}

/**
 * Oldest first. A start opened the conversation that it named. Failing that, it opened the first
 * to reply after it in its folder: any one if it was a resume, and else a new one.
 */
function openingsOf(db: Database, rows: readonly Row[]): Opening[] {
  return db
    .all<Omit<Opening, "resumes"> & { resumes: number }>(
      `SELECT at, account_id AS accountId, resumes, coalesce(
         (SELECT conversation FROM token_parts
          WHERE conversation = starts.conversation AND first_at >= starts.at),
         (SELECT conversation FROM token_parts AS next
          WHERE start_at = starts.at AND provider = starts.provider AND (resumes OR NOT EXISTS
            (SELECT 1 FROM token_parts WHERE conversation = next.conversation AND first_at < starts.at))
          ORDER BY first_at LIMIT 1),
         '') AS opened
       FROM agent_starts AS starts
       WHERE at IN (SELECT value FROM json_each(?)) OR conversation IN (SELECT value FROM json_each(?))
       ORDER BY at`,
      JSON.stringify([...new Set(rows.map(({ startAt }) => startAt))]),
      JSON.stringify([...new Set(rows.map(({ conversation }) => conversation))]),
    )
    .map((opening) => ({ ...opening, resumes: opening.resumes === 1 }));
}

/** By the account's last reading before that reset. */
function resetsThen(db: Database, id: AccountId, { resetsAt }: Row): boolean {
  const gauges = new History(db).at(id, resetsAt - MINUTE)?.gauges ?? [];
  return gauges.some((gauge) => gauge.pool === null && isSameReset(gauge.resetsAt, resetsAt));
}

/** Into a map, since an id from a file could be the name of any property. */
function groupedBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
