export type OnItem = (row: number, values: ReadonlyMap<string, string>) => void;

export interface ItemSource {
  file: string;
  /** The columns that are needed, spelled as the user did. */
  columns: readonly string[];
}

const plain = (name: string): string =>
  name
    .normalize()
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, " ");

/** Where a column is among the names: spelled exactly so if it can be, else in any case and spacing. */
export function placesOf(column: string, names: readonly string[]): number[] {
  const matching = (spell: (name: string) => string): number[] =>
    names.flatMap((name, place) => (spell(name) === spell(column) ? place : []));
  const exact = matching(String);
  return exact.length > 0 ? exact : matching(plain);
}

export function noColumn(column: string, names: readonly string[]): string {
  const shown = names
    .filter(Boolean)
    .slice(0, 12)
    .map((name) => JSON.stringify(name.slice(0, 40)));
  return `there is no column "${column}" (there is: ${shown.join(", ") || "none"})`;
}
