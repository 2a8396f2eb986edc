import { extname } from "node:path";
import { linesOf, textOf } from "#main/system/text-file.ts";
import type { ItemFormat } from "#shared/operations/batches.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { type ItemSource, LINE_COLUMNS, namesAll, noColumn } from "./columns.ts";
import { readDelimited, SEPARATORS } from "./delimited-file.ts";
import { readJsonArray, readJsonLines } from "./json-file.ts";
import { HEADER_WITHIN } from "./table-rows.ts";

const HEAD = 32_000;
const ENCODING_ADVICE =
  'Save it as "CSV UTF-8", or set --encoding to the one that it has. Excel\'s plain "CSV" is windows-1252 in the Americas and western Europe.';

const FORMAT_OF_EXTENSION: Record<string, ItemFormat> = {
  ".csv": "csv",
  ".tsv": "tsv",
  ".xlsx": "xlsx",
  ".xlsm": "xlsx",
  ".json": "json",
  ".jsonl": "jsonl",
  ".ndjson": "jsonl",
};
const OTHER_WORKBOOKS = [".xls", ".xlsb", ".ods", ".numbers"];

/** Calls back with each item of a file, and each row that is none. Every value stays text. */
export async function readItemFile(source: ItemSource): Promise<void> {
  const { file, encoding } = source;
  const extension = extname(file).toLowerCase();
  const named = source.format ?? FORMAT_OF_EXTENSION[extension];
  if (named === "xlsx") return (await import("./workbook-file.ts")).readWorkbookFile(source);
  if (!named && OTHER_WORKBOOKS.includes(extension))
    throw new OperationError("invalid", `${file} cannot be read. Save it as .xlsx or as CSV.`);

  const rest = textOf(file, { encoding, advice: ENCODING_ADVICE });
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
    const format = named ?? formatOf(source, head);
    if (format === "lines") await readLines(source, whole());
    else if (format === "json" || format === "jsonl")
      await (/^\s*\[/.test(head) ? readJsonArray : readJsonLines)(source, whole());
    else
      await readDelimited(source, {
        head,
        pieces: whole(),
        prefers: format === "tsv" ? "\t" : ",",
      });
  } finally {
    await rest.return(undefined);
  }
}

/** For a name that does not tell, such as the .txt under which a spreadsheet saves "Unicode text". */
function formatOf({ file, columns }: ItemSource, head: string): ItemFormat {
  if (/^\s*(\{\s*"|\[\s*["{]|\[\s*\n)/.test(head)) return "json";
  if (!namesAll(columns, LINE_COLUMNS)) return "tsv";

  const lines = head.trimStart().split("\n", HEADER_WITHIN);
  const ambiguous = (line: string): OperationError =>
    new OperationError(
      "invalid",
      `${file} has the line ${JSON.stringify(line.slice(0, 80))}, which could be a header or an item. Set --format to "csv" or to "lines".`,
    );

  for (const [index, line] of lines.entries()) {
    const cellsBy = (separator: string, text = line): string[] =>
      text.split(separator).map((cell) => cell.replace(/^"(.*)"$/, "$1"));
    const separator = SEPARATORS.find((each) => namesAll(columns, cellsBy(each)));
    if (!separator) continue;

    // Prose has a space after its commas, and a list of words may well hold "text".
    const isRow = (text: string): boolean =>
      cellsBy(separator, text).filter(Boolean).length > 1 && !text.includes(`${separator} `);
    if (!isRow(line) && index > 0) continue;
    if (!isRow(line) || lines.slice(0, index).some(isRow)) throw ambiguous(line);
    return separator === "\t" ? "tsv" : "csv";
  }
  return "lines";
}

async function readLines(
  { file, columns, onItem }: ItemSource,
  pieces: AsyncIterable<string>,
): Promise<void> {
  const stranger = columns.find((column) => !namesAll([column], LINE_COLUMNS));
  if (stranger)
    throw new OperationError(
      "invalid",
      `${file} is read as plain lines, so ${noColumn(stranger, LINE_COLUMNS)}.`,
    );

  for await (const { row, text } of linesOf(file, pieces)) {
    onItem(row, new Map(columns.map((column) => [column, text.trimEnd()])));
  }
}
