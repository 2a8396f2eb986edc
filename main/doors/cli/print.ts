import { writeSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { once } from "es-toolkit";
import { EXIT } from "#main/system/exit-codes.ts";
import type { JsonOption } from "./options.ts";
import { isTerminal } from "./say.ts";

/** The data as JSON when asked, else as the lines that `render` makes of it. */
export function print<T>(
  { json }: JsonOption,
  data: T,
  render: (data: T) => string | string[],
): void {
  if (json) printJson(data);
  else printText(render(data));
}

export function printJson(data: unknown): void {
  printText(JSON.stringify(data, null, 2));
}

/** Set once text has gone to Node's stream, so that later text cannot overtake it. */
let usesStream = false;

export function printText(lines: string | string[]): void {
  let rest = Buffer.from(`${[lines].flat().join("\n")}\n`);
  try {
    // Only the stream knows how to write to Windows' console.
    if (!usesStream && !isTerminal("stdout")) rest = rest.subarray(writeSync(1, rest));
  } catch {
    // The stream waits for a full pipe, and tells of any other trouble.
  }
  usesStream ||= rest.length > 0;
  if (usesStream) outputStream().write(rest);
}

/** `spillway usage | head` is not a failure. */
export const outputStream = once(() =>
  process.stdout.on("error", (error: NodeJS.ErrnoException) =>
    process.exit(error.code === "EPIPE" ? EXIT.done : EXIT.failed),
  ),
);

export function columns(rows: readonly (readonly string[])[], indent = ""): string[] {
  const widthOf = (cell = ""): number => stripVTControlCharacters(cell).length;
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.max(...rows.map((row) => widthOf(row[column]))),
  );
  return rows.map((row) =>
    (
      indent +
      row.map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell))).join("  ")
    ).trimEnd(),
  );
}
