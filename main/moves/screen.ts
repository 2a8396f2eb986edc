import xterm, { type IBufferLine } from "@xterm/headless";
import { range } from "es-toolkit";

/**
 * What stands in an agent's input box. "unclear" is no box at all, or text with the cursor before
 * it, which is how a hint looks when colour is off.
 */
export type InputBox = "empty" | "text" | "unclear";

const RULE = /^\s*[╭╰┌└]?───/;
const FRAME = /[\s│┃]/g;

/** A copy of what an agent has drawn. No CLI tells whether the user has begun a message. */
export class Screen {
  readonly #display: xterm.Terminal;

  constructor(columns: number, rows: number) {
    this.#display = new xterm.Terminal({
      cols: columns,
      rows,
      scrollback: 0,
      allowProposedApi: true,
    });
  }

  write(output: string, onDrawn?: () => void): void {
    this.#display.write(output, onDrawn);
  }

  resize(columns: number, rows: number): void {
    this.#display.resize(columns, rows);
  }

  get isFullScreen(): boolean {
    return this.#display.buffer.active.type === "alternate";
  }

  get isBlank(): boolean {
    return this.#lines().every((line) => line.translateToString().trim() === "");
  }

  /** Every CLI that we move draws its input between two rules, behind a one-letter mark. */
  get inputBox(): InputBox {
    const { cursorX, cursorY } = this.#display.buffer.active;
    const lines = this.#lines();
    const isRule = (line: IBufferLine): boolean => RULE.test(line.translateToString());
    const top = lines.slice(0, cursorY).findLastIndex(isRule);
    const height = lines.slice(top + 1).findIndex(isRule);
    if (top < 0 || height < 1) return "unclear";

    const inside = lines.slice(top + 1, top + 1 + height);
    const text = inside.map((line) => withoutHints(line, line.length)).join("");
    if (text.length <= 1) return "empty";

    const [first] = inside;
    const isAtStart = first && cursorY === top + 1 && withoutHints(first, cursorX).length <= 1;
    return isAtStart ? "unclear" : "text";
  }

  #lines(): IBufferLine[] {
    const buffer = this.#display.buffer.active;
    return range(this.#display.rows).flatMap((row) => buffer.getLine(row) ?? []);
  }
}

/** Claude and Codex draw a hint dim, and Grok in italics. */
function withoutHints(line: IBufferLine, columns: number): string {
  const cells = range(columns).map((column) => line.getCell(column));
  return cells
    .map((cell) => (cell && !cell.isDim() && !cell.isItalic() ? cell.getChars() : ""))
    .join("")
    .replaceAll(FRAME, "");
}
