import { randomUUID } from "node:crypto";
import { Tokenizer, TokenParser } from "@streamparser/json";
import { isPlainObject } from "es-toolkit";
import { badRow, linesOf, MAX_ROW, parseObject } from "#main/system/text-file.ts";
import { messageOf, OperationError } from "#shared/operations/errors.ts";
import { type ItemSource, LINE_COLUMNS, noColumn, placesOf } from "./columns.ts";

// A number stays as it was written. Parsing would make 1.10 into 1.1, and round a long id.
const NUMBER_MARK = randomUUID();
const MARKED_NUMBER = new RegExp(`"${NUMBER_MARK}(.*?)"`, "g");
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g;

export async function readJsonLines(
  source: ItemSource,
  pieces: AsyncIterable<string>,
): Promise<void> {
  for await (const { row, text } of linesOf(source.file, pieces)) {
    const marked = text.replace(STRING_OR_NUMBER, (token, number?: string) =>
      number ? `"${NUMBER_MARK}${number}"` : token,
    );
    const fields = parseObject(marked);
    if (!fields) {
      const problem =
        "the line is not one whole JSON object. A file is one array, or an object a line";
      throw badRow(source.file, row, problem);
    }
    takeItem(source, row, fields);
  }
}

/** An array of objects, or of texts. An element's place in it is its row. */
export async function readJsonArray(
  source: ItemSource,
  pieces: AsyncIterable<string>,
): Promise<void> {
  const tokenizer = new Tokenizer();
  const parser = new TokenParser({ paths: ["$.*"], keepStack: false });
  let row = 0;
  let sinceLastRow = 0;
  Object.assign(tokenizer, { parseNumber: (digits: string) => NUMBER_MARK + digits });
  tokenizer.onToken = (token) => parser.write(token);
  parser.onValue = ({ value }) => {
    row += 1;
    sinceLastRow = 0;
    if (Array.isArray(value))
      throw badRow(source.file, row, "an item is an object or a text, not a list");
    const asLine = (): object => Object.fromEntries(LINE_COLUMNS.map((name) => [name, value]));
    takeItem(source, row, { ...(isPlainObject(value) ? value : asLine()) });
  };

  try {
    for await (const piece of pieces) {
      sinceLastRow += piece.length;
      if (sinceLastRow > MAX_ROW) throw new Error("the item is too large");
      tokenizer.write(piece);
    }
    if (!parser.isEnded) throw new Error("it ends before its closing bracket");
  } catch (error) {
    if (error instanceof OperationError) throw error;
    throw badRow(source.file, row + 1, `this is not a JSON array (${messageOf(error)})`);
  }
}

function takeItem(
  { file, columns, onItem }: ItemSource,
  row: number,
  fields: Record<string, unknown>,
): void {
  const names = Object.keys(fields);
  const valueOf = (column: string): string => {
    const [name, twin] = placesOf(column, names).map((place) => names[place]);
    if (name === undefined) throw badRow(file, row, noColumn(column, names));
    if (twin !== undefined) throw badRow(file, row, `"${column}" could be "${name}" or "${twin}"`);

    const value = fields[name] ?? "";
    return typeof value === "string" && !value.startsWith(NUMBER_MARK)
      ? value
      : JSON.stringify(value).replace(MARKED_NUMBER, "$1");
  };
  onItem(row, new Map(columns.map((column) => [column, valueOf(column)])));
}
