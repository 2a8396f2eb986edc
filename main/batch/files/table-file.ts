import { Readable } from "node:stream";
import { maxBy } from "es-toolkit";
import Papa from "papaparse";
import { type ItemSource, noColumn, type OnItem, placesOf } from "./columns.ts";
import { badRow, MAX_ROW } from "./text-file.ts";

const SEPARATORS = [",", ";", "\t", "|"];
/** For a table of one column, whose commas a spreadsheet may have left unquoted. */
const NO_SEPARATOR = "\0";
export const HEADER_WITHIN = 20;

interface Text {
  /** The start of `pieces`. */
  head: string;
  pieces: AsyncIterable<string>;
  prefers: string;
}

interface Header {
  separator: string;
  row: number;
  names: string[];
}

export function readTable(source: ItemSource, text: Text, onItem: OnItem): Promise<void> {
  const { file, columns } = source;
  const header = findHeader(source, text);
  const places = columns.map((column) => {
    const [place, twin] = placesOf(column, header.names);
    if (place === undefined) throw badRow(file, header.row, noColumn(column, header.names));
    if (twin !== undefined) throw badRow(file, header.row, `two columns are named "${column}"`);
    return [column, place] as const;
  });

  const isSpaced = (place: number): boolean => header.names[place]?.startsWith(" ") ?? false;

  let row = 0;
  let sinceLastRow = 0;
  const step = ({ data: cells, errors }: Papa.ParseStepResult<string[]>): void => {
    row += 1;
    sinceLastRow = 0;
    if (errors.length > 0)
      throw badRow(
        file,
        row,
        "a quote is not closed, or text follows its end; inside quotes, a quote is written twice",
      );
    if (row <= header.row || cells.every((cell) => !cell.trim())) return;
    // Files that were joined together repeat their header, and its byte-order mark, which is trimmed.
    if (
      cells.length > 1 &&
      cells.every((cell, place) => cell.trim() === header.names[place]?.trim())
    )
      return;
    if (cells.some((cell, place) => isSpaced(place) && /^ +"/.test(cell))) {
      throw badRow(file, row, "a space stands before a quote, which must open its cell");
    }
    if (cells.slice(header.names.length).some((cell) => cell.trim())) {
      throw badRow(
        file,
        row,
        `there are ${cells.length} cells under ${header.names.length} column names; text that holds ${JSON.stringify(header.separator)} needs quotes`,
      );
    }

    const values = places.map(([column, place]) => {
      const cell = cells[place];
      if (cell === undefined) throw badRow(file, row, `the row ends before "${column}"`);
      // Indentation is text, unless the header shows that a space follows every separator.
      return [column, isSpaced(place) ? cell.trim() : cell.trimEnd()] as const;
    });
    onItem(row, new Map(values));
  };

  async function* bounded(): AsyncGenerator<string> {
    for await (const piece of text.pieces) {
      sinceLastRow += piece.length;
      if (sinceLastRow > MAX_ROW)
        throw badRow(file, row + 1, "the row is too large, or a quote is not closed");
      yield piece;
    }
  }
  return new Promise((resolve, reject) => {
    Papa.parse<string[]>(Readable.from(bounded(), { highWaterMark: 1 }), {
      delimiter: header.separator,
      newline: "\n",
      step,
      complete: () => resolve(),
      error: reject,
    });
  });
}

/**
 * The first row that names the most of the wanted columns, under whichever separator. That skips
 * a title, and needs no guess from text that may be full of commas.
 */
function findHeader({ columns }: ItemSource, { head, prefers }: Text): Header {
  const candidates = [...new Set([prefers, ...SEPARATORS])]
    .flatMap((separator) =>
      Papa.parse<string[]>(head, {
        delimiter: separator,
        newline: "\n",
        preview: HEADER_WITHIN,
      }).data.map((names, index) => ({ separator, row: index + 1, names })),
    )
    .toSorted((a, b) => a.row - b.row || b.names.length - a.names.length);
  const wanted = ({ names }: Header): number =>
    columns.filter((column) => placesOf(column, names).length > 0).length;
  // With none of them in sight, the first row that looks like a header helps the message most.
  const score = (header: Header): number =>
    wanted(header) || (header.names.filter(Boolean).length > 1 ? 0.5 : 0);

  const best = maxBy(candidates, score) ?? { separator: prefers, row: 1, names: [] };
  return best.names.length === 1 ? { ...best, separator: NO_SEPARATOR } : best;
}
