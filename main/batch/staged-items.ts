import { createHash, randomUUID } from "node:crypto";
import { basename } from "node:path";
import { budgetNamed } from "#main/spend/budgets.ts";
import type { Database } from "#main/store/database.ts";
import { badRow } from "#main/system/text-file.ts";
import { ceilingOf } from "#shared/admission/plan.ts";
import { columnsIn, fillIn, tokensIn } from "#shared/admission/template.ts";
import { countOf, formatCount } from "#shared/admission/words.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { DAY } from "#shared/time.ts";
import type { OnItem } from "./files/columns.ts";
import { readItemFile } from "./files/item-file.ts";
import { countItems } from "./items.ts";
import type { Job } from "./job.ts";

const MAX_ITEMS = 1_000_000;
const MAX_PROMPT = 1_000_000;
const ROWS_NAMED = 10;
const MAX_KEY = 1000;
const SHELVED_FOR = 30 * DAY;

/** An answer that never passed a check is shelved too, and comes back to be checked. */
const HAS_RESULT = "state IN ('done', 'shelved') AND coalesce(passed_checks, edited) IS NOT NULL";
const IS_STAGED = `EXISTS (SELECT 1 FROM staged WHERE load = ?1 AND staged.key = batch_items.key AND staged.hash = batch_items.hash)`;

/**
 * A file's items, checked and held in a temporary table. The store is not locked while the file is
 * read, memory does not grow with it, and a bad row leaves the batch as it was.
 */
export class StagedItems {
  total = 0;
  longestPrompt = "";
  /** What the file holds that is no item. */
  readonly notices: string[] = [];
  readonly #db: Database;
  readonly #job: Job;
  readonly #load = randomUUID().slice(0, 8);

  static async with<T>(
    db: Database,
    job: Job,
    work: (items: StagedItems) => T | Promise<T>,
  ): Promise<T> {
    const items = new StagedItems(db, job);
    try {
      await items.#read();
      return await work(items);
    } finally {
      db.run("DELETE FROM staged WHERE load = ?", items.#load);
    }
  }

  private constructor(db: Database, job: Job) {
    this.#db = db;
    this.#job = job;
    db.run(
      "CREATE TEMP TABLE IF NOT EXISTS staged (load TEXT, key TEXT, hash TEXT, row INTEGER, prompt TEXT, UNIQUE (load, key))",
    );
  }

  countDone(): number {
    return this.#countStored(HAS_RESULT);
  }

  /** Results of items that these do not include. */
  countLeaving(): number {
    return countItems(this.#db, this.#job.job).done - this.#countStored("state = 'done'");
  }

  hasNewWork(): boolean {
    return this.#countStored("TRUE") < this.total;
  }

  /** Makes these the job's items. Those that have a result keep it, and failed ones are tried again. */
  commit(): void {
    const { job } = this.#job;
    const run = (sql: string, ...values: number[]): number =>
      this.#db.run(sql, this.#load, job, ...values);

    run(
      `UPDATE batch_items SET state = 'shelved', finished_at = ?3 WHERE job = ?2
       AND state != 'shelved' AND coalesce(output, edited) IS NOT NULL AND NOT ${IS_STAGED}`,
      Date.now(),
    );
    run(
      `DELETE FROM batch_items WHERE job = ?2 AND (state != 'shelved' OR finished_at < ?3) AND NOT ${IS_STAGED}`,
      Date.now() - SHELVED_FOR,
    );
    run(
      `INSERT INTO batch_items (job, key, hash, row, state, prompt)
       SELECT ?2, key, hash, row, 'pending', prompt FROM staged NOT INDEXED WHERE load = ?1
       ON CONFLICT DO UPDATE SET row = excluded.row, state = iif(${HAS_RESULT}, 'done', 'pending'),
         failures = iif(${HAS_RESULT}, 0, failures)
       WHERE row != excluded.row OR state NOT IN ('done', 'pending')`,
    );
  }

  #countStored(condition: string): number {
    const sql = `SELECT count(*) AS count FROM batch_items WHERE job = ?2 AND ${condition} AND ${IS_STAGED}`;
    return this.#db.get<{ count: number }>(sql, this.#load, this.#job.job)?.count ?? 0;
  }

  async #read(): Promise<void> {
    const { file, key: keyColumn, prompt: template, target, tools } = this.#job;
    const fields = columnsIn(template);
    const columns = keyColumn === undefined ? fields : [...new Set([keyColumn, ...fields])];
    const identity = JSON.stringify([
      this.#job.hashedEndpoint ?? target.endpoint ?? target.provider,
      target.model,
      target.effort,
      tools,
    ]);
    const tooLarge = this.#sizeCheck();
    const copies = new Map<string, number>();

    const leftOut = new Map<string, number[]>();

    const onItem: OnItem = (row, values) => {
      if (fields.every((field) => !values.get(field)?.trim()))
        throw badRow(file, row, `"${fields[0]}" is empty`);
      if (++this.total > MAX_ITEMS)
        throw badRow(file, row, `a batch holds up to ${countOf(MAX_ITEMS, "item")}`);
      const prompt = fillIn(template, values);
      const excess = tooLarge(prompt);
      if (excess) throw badRow(file, row, excess);
      if (prompt.length > this.longestPrompt.length) this.longestPrompt = prompt;

      const hash = createHash("sha256").update(identity).update(prompt).digest("hex").slice(0, 32);
      const key =
        keyColumn === undefined ? hash.slice(0, 16) : (values.get(keyColumn) ?? "").trim();
      if (key === "" || key.length > MAX_KEY) {
        throw badRow(
          file,
          row,
          `the key "${keyColumn}" is ${key ? `over ${MAX_KEY} characters` : "empty"}`,
        );
      }
      if (this.#add(key, hash, row, prompt)) return;
      if (keyColumn !== undefined) throw this.#duplicate(key, row);

      // With no key, equal rows are separate items, and an item is still known when rows move.
      copies.set(key, (copies.get(key) ?? 1) + 1);
      this.#add(`${key}-${copies.get(key)}`, hash, row, prompt);
    };
    await readItemFile({
      ...this.#job,
      columns,
      onItem,
      onLeftOut: (row, what) => leftOut.get(what)?.push(row) ?? leftOut.set(what, [row]),
      onNotice: (notice) => this.notices.push(notice),
    });
    for (const [what, rows] of leftOut) this.notices.push(describeLeftOut(file, rows, what));
    if (this.total === 0) throw new OperationError("invalid", `${file} has no items.`);
  }

  #add(key: string, hash: string, row: number, prompt: string): boolean {
    return (
      this.#db.run(
        "INSERT OR IGNORE INTO staged (load, key, hash, row, prompt) VALUES (?, ?, ?, ?, ?)",
        this.#load,
        key,
        hash,
        row,
        prompt,
      ) > 0
    );
  }

  #duplicate(key: string, row: number): OperationError {
    const first = this.#db.get<{ row: number }>(
      "SELECT row FROM staged WHERE load = ? AND key = ?",
      this.#load,
      key,
    );
    return new OperationError(
      "invalid",
      `${this.#job.file}, rows ${first?.row} and ${row}: both have the key ${JSON.stringify(key)}.`,
    );
  }

  #sizeCheck(): (prompt: string) => string | null {
    const { target, reroute, safety } = this.#job;
    const budget = target.budget && !reroute ? budgetNamed(this.#db, target.budget) : null;
    const tokens = budget?.tokens ?? null;
    const ceiling = tokens === null ? Infinity : ceilingOf({ headroom: tokens, safety });
    return (prompt) => {
      if (prompt.length > MAX_PROMPT) {
        return `the item is too large: ${countOf(prompt.length, "character")}, and the limit is ${formatCount(MAX_PROMPT)}`;
      }
      return tokensIn(prompt) > ceiling
        ? `the item is too large: about ${countOf(tokensIn(prompt), "token")}, and a whole window of "${budget?.name}" allows ${formatCount(ceiling)}`
        : null;
    };
  }
}

function describeLeftOut(file: string, rows: readonly number[], what: string): string {
  const more = rows.length > ROWS_NAMED ? ` and ${formatCount(rows.length - ROWS_NAMED)} more` : "";
  const named = `${rows.length === 1 ? "row" : "rows"} ${rows.slice(0, ROWS_NAMED).join(", ")}${more}`;
  return `Left out of ${basename(file)}: ${named} (${what}).`;
}
