import type { Database } from "./database.ts";

/** The JSON in each row's column `row`. As one text, it is several times quicker than row by row. */
export function manyRows<Row>(db: Database, select: string, ...values: (string | number)[]): Row[] {
  const sql = `SELECT '[' || coalesce(group_concat(row), '') || ']' AS json FROM (${select})`;
  return JSON.parse(db.get<{ json: string }>(sql, ...values)?.json ?? "[]") as Row[];
}
