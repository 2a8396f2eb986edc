import { randomUUID } from "node:crypto";
import { extname } from "node:path";
import { isPlainObject } from "es-toolkit";
import type { ItemFormat } from "#shared/operations/batches.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { type ItemSource, noColumn, type OnItem, placesOf } from "./columns.ts";
import { HEADER_WITHIN, readTable } from "./table-file.ts";
import { badRow, linesOf, textOf } from "./text-file.ts";

/** What a prompt calls a plain line. */
const LINE_COLUMNS = ["text", "line"];
const HEAD = 32_000;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g;
const NUMBER_MARK = randomUUID();
const MARKED_NUMBER = new RegExp(`"${NUMBER_MARK}(.*?)"`, "g");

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

  const namesAll = (cells: readonly string[]): boolean =>
    columns.every((column) => placesOf(column, cells).length > 0);
  if (!namesAll(LINE_COLUMNS)) return "tsv";

  // A spreadsheet saves "Unicode text" as .txt, with tabs and a header.
  const lines = head.trimStart().split("\n", HEADER_WITHIN);
  if (lines.some((line) => line.includes("\t") && namesAll(line.split("\t")))) return "tsv";
  const [first = ""] = lines;
  if (!namesAll(first.split(/[,;]/))) return "lines";
  // Prose has a space after its commas.
  if (/[,;]\S/.test(first)) return "csv";
  throw new OperationError(
    "invalid",
    `${file} starts with ${JSON.stringify(first.slice(0, 80))}, which could be a header or an item. Say which with --format csv or --format lines.`,
  );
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
      return typeof value === "string" ? value : jsonOf(name, text);
    };
    onItem(row, new Map(columns.map((column) => [column, valueOf(column)])));
  }
}

/** A field with its numbers as they were written. Parsing would make 1.10 into 1.1, and round a long id. */
function jsonOf(name: string, line: string): string {
  const marked = line.replace(STRING_OR_NUMBER, (token, number?: string) =>
    number ? `"${NUMBER_MARK}${number}"` : token,
  );
  return JSON.stringify(parseObject(marked)?.[name]).replace(MARKED_NUMBER, "$1");
}

export function parseObject(text: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(text.trim());
    return isPlainObject(value) ? value : null;
  } catch {
    return null;
  }
}
