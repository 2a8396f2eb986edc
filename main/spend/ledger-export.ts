import { appendFileSync, writeFileSync } from "node:fs";
import type { Database } from "#main/store/database.ts";
import { writeAtomically } from "#main/system/files.ts";
import type { Output } from "#shared/operations/table.ts";
import { SECOND } from "#shared/time.ts";
import { budgetNamed } from "./budgets.ts";
import { entriesAfter, type EntryFilter, type NewEntry } from "./ledger.ts";

export function exportPage(
  db: Database,
  filter: EntryFilter,
  after: number,
): Output<"ledger_export"> {
  if (filter.budget !== undefined) budgetNamed(db, filter.budget);
  const page = entriesAfter(db, filter, after);
  return { text: page.map(toLine).join(""), next: page.at(-1)?.id ?? null };
}

export function saveLedger(db: Database, filter: EntryFilter, file: string): void {
  writeAtomically(file, (draft) => {
    writeFileSync(draft, "");
    for (let after: number | null = 0; after !== null;) {
      const { text, next } = exportPage(db, filter, after);
      appendFileSync(draft, text);
      after = next;
    }
  });
}

function toLine({ at, job, tokensIn, tokensOut, status, key }: NewEntry): string {
  const line = {
    ts: at / SECOND,
    job_id: job,
    tokens_in: tokensIn,
    tokens_out: tokensOut,
    status,
    idem_key: key,
  };
  return `${JSON.stringify(line)}\n`;
}
