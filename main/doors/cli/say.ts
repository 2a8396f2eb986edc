import { fstatSync, writeSync } from "node:fs";
import { memoize } from "es-toolkit";
import { EXIT } from "#main/system/exit-codes.ts";
import { type ErrorCode, toFailure } from "#shared/operations/errors.ts";

const CODES = { red: 31, green: 32, amber: 33, bold: 1, dim: 2 };
export type Tone = keyof typeof CODES;

type Stream = "stdout" | "stderr";

/** A look at the descriptor comes first, since Node takes milliseconds to set up a pipe's stream. */
export const isTerminal = memoize(
  (stream: Stream): boolean =>
    fstatSync(stream === "stdout" ? 1 : 2).isCharacterDevice() && process[stream].isTTY,
);

export function paint(tone: Tone, text: string, stream: Stream = "stdout"): string {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isWanted = FORCE_COLOR ? FORCE_COLOR !== "0" : isTerminal(stream) && TERM !== "dumb";
  return isWanted && !NO_COLOR ? `\u001B[${CODES[tone]}m${text}\u001B[0m` : text;
}

/** One of our own lines. It goes to stderr, since stdout may be an agent's. */
export function say(line: string, tone?: Tone): void {
  try {
    writeSync(2, `${tone ? paint(tone, line, "stderr") : line}\n`);
  } catch {
    // A closed stderr must not stop a launch.
  }
}

const CALLERS_FAULT: ErrorCode[] = ["invalid", "not-found", "conflict"];

export function exitCodeOf(error: unknown): number {
  return CALLERS_FAULT.includes(toFailure(error).code) ? EXIT.badInput : EXIT.failed;
}
