import { Readable } from "node:stream";
import Papa from "papaparse";
import { badRow, MAX_ROW } from "#main/system/text-file.ts";
import type { ItemSource } from "./columns.ts";
import { bestHeader, type Header, HEADER_WITHIN, isSpaced, TableRows } from "./table-rows.ts";

export const SEPARATORS = [",", ";", "\t", "|"];
/** No text holds this, so it turns off separators or quotes. */
const NONE = "\0";

interface Text {
  /** The start of `pieces`. */
  head: string;
  pieces: AsyncIterable<string>;
  prefers: string;
}

type Layout = Header & { separator: string };

/** CSV or TSV, under whichever separator gives the wanted columns. */
export async function readDelimited(source: ItemSource, text: Text): Promise<void> {
  const { file, quotes } = source;
  const syntax = { newline: "\n", quoteChar: quotes === "text" ? NONE : '"' } as const;
  const layout = findLayout(source, text, syntax);
  const rows = new TableRows(source, layout);

  let row = 0;
  let sinceLastRow = 0;
  const step = ({ data: cells, errors }: Papa.ParseStepResult<string[]>): void => {
    row += 1;
    sinceLastRow = 0;
    const problem =
      errors.length > 0
        ? 'a quote is not closed, or text follows its end. Inside quotes, a quote is written twice. If the quotes in this file wrap nothing, set --quotes to "text"'
        : row > layout.row && problemIn(cells, layout, quotes);
    if (problem) throw badRow(file, row, problem);
    rows.add(row, cells);
  };

  async function* bounded(): AsyncGenerator<string> {
    for await (const piece of text.pieces) {
      sinceLastRow += piece.length;
      if (sinceLastRow > MAX_ROW)
        throw badRow(file, row + 1, "the row is too large, or a quote is not closed");
      yield piece;
    }
  }
  await new Promise((complete, error) => {
    const stream = Readable.from(bounded(), { highWaterMark: 1 });
    Papa.parse<string[]>(stream, { ...syntax, delimiter: layout.separator, step, complete, error });
  });
  rows.end();
}

/** Going by the wanted columns needs no guess from text that may be full of commas. */
function findLayout(
  { columns }: ItemSource,
  { head, prefers }: Text,
  syntax: Pick<Papa.ParseConfig, "newline" | "quoteChar">,
): Layout {
  const candidates = [...new Set([prefers, ...SEPARATORS])]
    .flatMap((separator) =>
      Papa.parse<string[]>(head, {
        ...syntax,
        delimiter: separator,
        preview: HEADER_WITHIN,
      }).data.map((names, index) => ({ separator, row: index + 1, names })),
    )
    .toSorted((a, b) => a.row - b.row || b.names.length - a.names.length);

  const best = bestHeader(columns, candidates) ?? { separator: prefers, row: 1, names: [] };
  // A spreadsheet may leave the commas in a table of one column unquoted.
  return best.names.length === 1 ? { ...best, separator: NONE } : best;
}

function problemIn(cells: string[], layout: Layout, quotes: ItemSource["quotes"]): string | null {
  const { names, separator } = layout;
  if (!quotes && cells.some((cell, place) => isSpaced(layout, place) && /^ +"/.test(cell)))
    return "a space stands before a quote, which must open its cell";
  if (cells.slice(names.length).some((cell) => cell.trim()))
    return `there are ${cells.length} cells under ${names.length} column names; text that holds ${JSON.stringify(separator)} needs quotes`;

  const merged = quotes ? 0 : rowsMergedIn(cells, layout);
  return merged > 1
    ? `a quote opens here and closes ${merged - 1} lines on, and each of those lines looks like a row. Set --quotes to "text" if they are rows, or to "wrap" if they are one cell`
    : null;
}

/** A writer that quotes nothing leaves stray quotes, and two of them would swallow the rows between. */
function rowsMergedIn(cells: string[], { names, separator }: Layout): number {
  if (names.length < 2 || !cells.some((cell) => cell.includes("\n"))) return 0;
  const lines = cells
    .join(separator)
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => line.split(separator));
  if (lines.some((line) => line.length < names.length)) return 0;

  const hasIdsAt = (place: number): boolean =>
    lines.every((line) => /^[\w.:/-]*\d[\w.:/-]*$/.test(line.at(place) ?? ""));
  // Prose is full of commas, so with those it takes a column of ids as well.
  const looksLikeRows =
    separator === "\t" ? lines.every(([first]) => first?.trim()) : hasIdsAt(0) || hasIdsAt(-1);
  return looksLikeRows ? lines.length : 0;
}
