import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { z } from "zod";
import { readText, statOf } from "#main/system/files.ts";
import { parseJson } from "../replies.ts";

const Entry = z.object({ key: z.string().min(1) });

/** The key of one of OpenCode's providers: version 2's database first, then version 1's file. */
export function keyOf(directory: string, integration: string): string | undefined {
  const file = z.object({ [integration]: Entry });
  return (
    fromDatabase(join(directory, "opencode.db"), integration) ??
    parseJson(file, readText(join(directory, "auth.json")))?.[integration]?.key
  );
}

function fromDatabase(file: string, integration: string): string | undefined {
  if (!statOf(file)) return undefined;

  const db = new DatabaseSync(file, { readOnly: true, timeout: 2000 });
  try {
    if (!db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'credential'").get())
      return undefined;
    // A key that was replaced stays, as an inactive row.
    const row = db
      .prepare(
        "SELECT value FROM credential WHERE integration_id = ? AND active IS NOT 0 ORDER BY active DESC, rowid DESC",
      )
      .get(integration) as { value: string } | undefined;
    return parseJson(Entry, row?.value)?.key;
  } finally {
    db.close();
  }
}
