import { extname } from "node:path";
import { isPlainObject } from "es-toolkit";
import type { ItemFormat } from "#shared/operations/batches.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { type ItemSource, noColumn, type OnItem, placesOf } from "./columns.ts";
import { readTable } from "./table-file.ts";
import { badRow, linesOf, textOf } from "./text-file.ts";

/** What a prompt calls a plain line. */
const LINE_COLUMNS = ["text", "line"];
const HEAD = 32_000;

const FORMAT_OF_EXTENSION: Record<string, ItemFormat> = {
  ".csv": "csv",
  ".tsv": "tsv",
  ".jsonl": "jsonl",
  ".ndjson": "jsonl",
  ".json": "jsonl",
};

/** Calls back with each item of a CSV, TSV, JSON Lines or plain file. Every value stays text. */
export async function readItemFile(
  source: ItemSource & { format?: ItemFormat | undefined },
  onItem: OnItem,
): Promise<void> {
  const rest = textOf(source.file);
  let head = "";
  while (head.length < HEAD) {
    const piece = await rest.next();
    if (piece.done) break;
    head += piece.value;
  }
  if (head.length < HEAD && !head.trim()) return;

  async function* whole(): AsyncGenerator<string> {
    yield head;
    yield* rest;
  }
  try {
    const format = source.format ?? formatOf(source, head);
    if (format === "jsonl") await readJsonLines(source, whole(), onItem);
    else if (format === "lines") await readLines(source, whole(), onItem);
    else
      await readTable(
        source,
        { head, pieces: whole(), prefers: format === "tsv" ? "\t" : "," },
        onItem,
      );
  } finally {
    await rest.return(undefined);
  }
}

function formatOf({ file, columns }: ItemSource, head: string): ItemFormat {
  const named = FORMAT_OF_EXTENSION[extname(file).toLowerCase()];
  if (named) return named;
  if (/^\s*\{\s*"/.test(head)) return "jsonl";

  // A spreadsheet saves "Unicode text" as .txt, with tabs and a header.
  const cells =
    head
      .trimStart()
      .split("\n", 1)[0]
      ?.split(/[\t,;]/) ?? [];
  const hasHeader =
    cells.length > 1 && columns.every((column) => placesOf(column, cells).length > 0);
  const wantsOnlyLines = columns.every((column) => placesOf(column, LINE_COLUMNS).length > 0);
  return wantsOnlyLines && !hasHeader ? "lines" : "tsv";
}

async function readLines(
  { file, columns }: ItemSource,
  pieces: AsyncIterable<string>,
  onItem: OnItem,
): Promise<void> {
  const stranger = columns.find((column) => placesOf(column, LINE_COLUMNS).length === 0);
  if (stranger)
    throw new OperationError(
      "invalid",
      `${file} is read as plain lines, so ${noColumn(stranger, LINE_COLUMNS)}.`,
    );

  for await (const { row, text } of linesOf(file, pieces)) {
    onItem(row, new Map(columns.map((column) => [column, text.trimEnd()])));
  }
}

async function readJsonLines(
  { file, columns }: ItemSource,
  pieces: AsyncIterable<string>,
  onItem: OnItem,
): Promise<void> {
  for await (const { row, text } of linesOf(file, pieces)) {
    const fields = parseObject(text);
    if (!fields) {
      const hint = text.trimStart().startsWith("[")
        ? "; `jq -c '.[]'` turns an array into lines"
        : "";
      throw badRow(file, row, `the line is not one whole JSON object${hint}`);
    }

    const names = Object.keys(fields);
    const valueOf = (column: string): string => {
      const [name, twin] = placesOf(column, names).map((place) => names[place]);
      if (name === undefined) throw badRow(file, row, noColumn(column, names));
      if (twin !== undefined)
        throw badRow(file, row, `"${column}" could be "${name}" or "${twin}"`);

      const value = fields[name] ?? "";
      if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
        throw badRow(file, row, `"${name}" is a number that would lose digits; put it in quotes`);
      }
      return typeof value === "string" ? value : JSON.stringify(value);
    };
    onItem(row, new Map(columns.map((column) => [column, valueOf(column)])));
  }
}

export function parseObject(text: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(text.trim());
    return isPlainObject(value) ? value : null;
  } catch {
    return null;
  }
}
