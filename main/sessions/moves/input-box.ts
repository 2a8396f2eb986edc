import type { IBufferLine } from "@xterm/headless";
import { range } from "es-toolkit";

/**
 * What stands in an agent's input box. "unclear" is no box at all, or text with the cursor before
 * it, which is how a hint looks when colour is off.
 */
export type InputBox = "empty" | "text" | "unclear";

export interface Cursor {
  row: number;
  column: number;
  isVisible: boolean;
}

/** Copilot draws the second kind in a terminal that has all colours. */
const RULE = /^\s*([╭╰┌└]?───|╻▄▄▄|╹▀▀▀)/;
const MARK = /^[›»!]$/;
/** Codex lets Braille dots twinkle in an empty box. */
const DECORATION = /[\s│┃\u2800-\u28FF]/g;

/** Every CLI that we move draws its input behind a one-letter mark. */
export function inputBoxIn(lines: IBufferLine[], cursor: Cursor): InputBox {
  return betweenRules(lines, cursor) ?? withoutRules(lines, cursor);
}

function betweenRules(lines: IBufferLine[], cursor: Cursor): InputBox | null {
  const isRule = (line: IBufferLine): boolean => RULE.test(line.translateToString());
  const top = lines.slice(0, cursor.row).findLastIndex(isRule);
  const height = lines.slice(top + 1).findIndex(isRule);
  if (top < 0 || height < 1) return null;

  const inside = lines.slice(top + 1, top + 1 + height);
  // Between its half blocks Copilot draws no mark.
  const mark = lines[top]?.translateToString().includes("▄") ? 0 : 1;
  if (inside.map((line) => withoutHints(line)).join("").length <= mark) return "empty";

  const [first] = inside;
  const isAtStart =
    first && cursor.row === top + 1 && withoutHints(first, cursor.column).length <= mark;
  return isAtStart ? "unclear" : "text";
}

/**
 * Codex draws no rules in a terminal that tells its colours, as most do. Its menus have the same
 * mark as its box, but hide the cursor.
 */
function withoutRules(lines: IBufferLine[], cursor: Cursor): InputBox {
  const top = lines.slice(0, cursor.row + 1).findLastIndex((line) => inkOf(line, 1) !== "");
  const first = lines[top];
  if (!cursor.isVisible || !first || !MARK.test(withoutHints(first, 1))) return "unclear";
  if (cursor.row > top || cursor.column > "› ".length) return "text";

  // Nothing shows where this box ends, so only its hint proves that no line follows.
  const showsOnlyHint = withoutHints(first).length === 1 && inkOf(first).length > 1;
  return showsOnlyHint ? "empty" : "unclear";
}

function inkOf(line: IBufferLine, columns = line.length): string {
  return line.translateToString(true, 0, columns).replaceAll(DECORATION, "");
}

/** Claude and Codex draw a hint dim, and Grok in italics. */
function withoutHints(line: IBufferLine, columns = line.length): string {
  const cells = range(columns).map((column) => line.getCell(column));
  return cells
    .map((cell) => (cell && !cell.isDim() && !cell.isItalic() ? cell.getChars() : ""))
    .join("")
    .replaceAll(DECORATION, "");
}
