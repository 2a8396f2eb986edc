import type { Scan } from "#main/providers/provider.ts";
import type { Database } from "#main/store/database.ts";
import type { RawReply } from "#main/system/raw-reply.ts";
import type { AccountId } from "#shared/quota/account.ts";

/** What one scan of an account was told, scrubbed. */
export interface SavedScan {
  at: number;
  /** "read", "partly-read", or the kind of its failure. */
  outcome: string;
  replies: { from: string; parts: unknown[] }[];
}

/**
 * Keeps the latest scan of each outcome. One that was read may have been misread, and one that
 * failed may fail only now and then.
 */
export async function saveReplies(
  db: Database,
  id: AccountId,
  { reading, failure }: Scan,
  raw: readonly RawReply[],
): Promise<void> {
  if (raw.length === 0) return;

  // Its word lists are of no use to a command that reads no account.
  const { scrub } = await import("./scrub.ts");
  db.run(
    "INSERT INTO saved_replies (account_id, outcome, at, replies) VALUES (?, ?, ?, ?)",
    id,
    failure?.kind ?? (reading?.isPartial ? "partly-read" : "read"),
    Date.now(),
    JSON.stringify(raw.map(({ from, text }) => ({ from, parts: scrub(text) }))),
  );
}

/** The newest first. */
export function savedScans(db: Database, id: AccountId): SavedScan[] {
  return db
    .all<{ at: number; outcome: string; replies: string }>(
      "SELECT at, outcome, replies FROM saved_replies WHERE account_id = ? ORDER BY at DESC",
      id,
    )
    .map((row) => ({ ...row, replies: JSON.parse(row.replies) as SavedScan["replies"] }));
}
