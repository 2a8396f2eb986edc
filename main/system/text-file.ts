import { createReadStream } from "node:fs";
import { isPlainObject } from "es-toolkit";
import { asOneLine } from "#shared/admission/words.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { statOf } from "./files.ts";
import { type Decoding, userTextDecoder } from "./user-text.ts";

/** No row is held in memory past this many characters. */
export const MAX_ROW = 8_000_000;

export function badRow(file: string, row: number, problem: string): OperationError {
  return new OperationError("invalid", asOneLine(`${file}, row ${row}: ${problem}.`));
}

/** A file of any size as pieces of text, with "\n" for every line end. */
export async function* textOf(
  file: string,
  { mayBeTorn, ...decoding }: Decoding & { mayBeTorn?: boolean },
): AsyncGenerator<string> {
  const stats = statOf(file);
  if (!stats || stats.isDirectory())
    throw new OperationError("not-found", `There is no file ${file}.`);

  const decode = userTextDecoder(file, decoding);
  let endedInReturn = false;
  for await (const bytes of createReadStream(file) as AsyncIterable<Buffer>) {
    const text = decode(bytes);
    yield (endedInReturn ? text.replace(/^\n/, "") : text).replace(/\r\n?/g, "\n");
    endedInReturn = text.endsWith("\r");
  }
  // This refuses a file that ends inside a character.
  if (!mayBeTorn) decode();
}

/** The lines that are not blank. */
export async function* linesOf(
  file: string,
  pieces: AsyncIterable<string>,
  longest = MAX_ROW,
): AsyncGenerator<{ row: number; text: string }> {
  let row = 1;
  let open = "";
  for await (const piece of pieces) {
    const [first = "", ...rest] = piece.split("\n");
    open += first;
    if (open.length > longest) throw badRow(file, row, "the line is too large");
    for (const next of rest) {
      if (open.trim()) yield { row, text: open };
      row += 1;
      open = next;
    }
  }
  if (open.trim()) yield { row, text: open };
}

/** Null unless the line is one JSON object. A comma may follow it, as when it was cut from an array. */
export function parseObject(line: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(line.trim().replace(/,$/, ""));
    return isPlainObject(value) ? value : null;
  } catch {
    return null;
  }
}
