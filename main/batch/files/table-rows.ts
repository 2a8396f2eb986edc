import { isEqual, maxBy, takeRightWhile } from "es-toolkit";
import { badRow } from "#main/system/text-file.ts";
import { type ItemSource, noColumn, placesOf } from "./columns.ts";

export const HEADER_WITHIN = 20;

const TOTAL = /^((grand |sub ?)?totals?|totale|sum|summe|gesamt|合計|合计|итого):?$/i;
const FIGURE = /^[-+(]?\p{Sc}? ?\d[\d., ]*(\p{Sc}|%|\)| (rows?|items?|records?))?$/iu;

export interface Header {
  row: number;
  names: string[];
}

const filled = (cells: readonly string[]): string[] =>
  cells.map((cell) => cell.trim()).filter(Boolean);

/** The first of these rows that names the most of the wanted columns. That skips a title. */
export function bestHeader<Candidate extends Header>(
  columns: readonly string[],
  candidates: readonly Candidate[],
): Candidate | undefined {
  const wanted = ({ names }: Header): number =>
    columns.filter((column) => placesOf(column, names).length > 0).length;
  // With none of them in sight, the first row that looks like a header helps the message most.
  return maxBy(
    candidates,
    (header) => wanted(header) || (filled(header.names).length > 1 ? 0.5 : 0),
  );
}

/** Takes a table's rows in order, and says of each that is not empty whether it is an item. */
export class TableRows {
  readonly #source: ItemSource;
  readonly #header: Header;
  readonly #names: string[];
  readonly #places: (readonly [string, number])[];
  readonly #above: string[][] = [];
  /** It is a total only if it turns out to be the last. */
  #maybeTotal: { row: number; cells: string[] } | null = null;

  constructor(source: ItemSource, header: Header) {
    const { file, columns } = source;
    this.#source = source;
    this.#header = header;
    // Files that were joined together repeat their header, and its byte-order mark, which is trimmed.
    this.#names = header.names.map((name) => name.trim());
    this.#places = columns.map((column) => {
      const [place, twin] = placesOf(column, header.names);
      if (place === undefined) throw badRow(file, header.row, noColumn(column, header.names));
      if (twin !== undefined) throw badRow(file, header.row, `two columns are named "${column}"`);
      return [column, place] as const;
    });
  }

  add(row: number, cells: string[]): void {
    if (row < this.#header.row) return void this.#above.push(filled(cells));
    if (row === this.#header.row) return this.#leaveOutTitle();
    const texts = filled(cells);
    if (texts.length === 0) return;

    if (this.#maybeTotal) this.#take(this.#maybeTotal.row, this.#maybeTotal.cells);
    this.#maybeTotal = null;
    const [first = "", ...others] = texts;
    if (this.#names.length > 1 && TOTAL.test(first) && others.every((text) => FIGURE.test(text)))
      this.#maybeTotal = { row, cells };
    else if (!this.#repeatsHeader(row, cells, texts)) this.#take(row, cells);
  }

  end(): void {
    if (this.#maybeTotal) this.#source.onLeftOut(this.#maybeTotal.row, "a total");
  }

  #leaveOutTitle(): void {
    const { file, columns, onLeftOut } = this.#source;
    const width = filled(this.#names).length;
    const likeItems = takeRightWhile(this.#above, (texts) => texts.length >= width).length;
    // One column's name, such as "text", may just as well be an item's value.
    if (columns.length === 1 && likeItems > 1) {
      throw badRow(
        file,
        this.#header.row,
        `this could be the header, but the ${likeItems} rows above it look like items. Give the file a header in row 1, or put an empty row under its title`,
      );
    }
    for (const [index, texts] of this.#above.entries())
      if (texts.length > 0) onLeftOut(index + 1, "above the header");
  }

  #repeatsHeader(row: number, cells: string[], texts: string[]): boolean {
    const names = this.#names;
    if (texts.length < 2 || !texts.every((text) => names.includes(text))) return false;
    if (cells.every((cell, place) => cell.trim() === (names[place] ?? ""))) {
      this.#source.onLeftOut(row, "the header again");
      return true;
    }
    if (!isEqual(texts.toSorted(), filled(names).toSorted())) return false;
    throw badRow(
      this.#source.file,
      row,
      "the header comes again, with its columns in another order. Put all rows in one order, and take this one out",
    );
  }

  #take(row: number, cells: string[]): void {
    const values = this.#places.map(([column, place]) => {
      const cell = cells[place];
      if (cell === undefined)
        throw badRow(this.#source.file, row, `the row ends before "${column}"`);
      return [column, isSpaced(this.#header, place) ? cell.trim() : cell.trimEnd()] as const;
    });
    this.#source.onItem(row, new Map(values));
  }
}

/** Indentation is text, unless the header shows that a space follows every separator. */
export function isSpaced({ names }: Header, place: number): boolean {
  return names[place]?.startsWith(" ") ?? false;
}
