import { createRequire } from "node:module";
import type * as NodePty from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { killGroup, type ProcessOptions } from "./process.ts";
import { type Pattern, waitForText } from "./wait.ts";

export interface Terminal {
  pid: number;
  /** Its cells, with their colours. */
  display: xterm.Terminal;
  /** `signal` is its number, or 0 when the program exited by itself. */
  done: Promise<{ code: number; signal: number }>;
  /** "\r" is Enter, "\x03" Ctrl-C. */
  type(keys: string): void;
  resize(columns: number, rows: number): void;
  /** What a person would see, scrollback included, with wrapped lines joined. */
  screen(): string;
  waitFor(pattern: Pattern, timeoutMs?: number): Promise<string>;
  kill(signal?: NodeJS.Signals): void;
  dispose(): Promise<void>;
}

export interface TerminalOptions extends Pick<ProcessOptions, "env" | "cwd"> {
  /** Most terminals do. */
  tellsColours?: boolean;
}

/** Of the text and the background, by the number of the question. */
const COLOURS = new Map([
  [10, "dddd/dddd/dddd"],
  [11, "1e1e/1e1e/1e1e"],
]);

export function openTerminal(
  argv: string[],
  { env, cwd, tellsColours = true }: TerminalOptions,
): Terminal {
  const [command = "", ...args] = argv;
  const size = { cols: 120, rows: 40 };
  const display = new xterm.Terminal({ ...size, allowProposedApi: true });
  // Loaded here: under Wine, its build for Windows is not installed.
  const { spawn } = createRequire(import.meta.url)("@lydell/node-pty") as typeof NodePty;
  const pty = spawn(command, args, { ...size, name: "xterm-256color", env, cwd });

  let ended = false;
  const type = (keys: string): void => {
    if (!ended) pty.write(keys);
  };
  pty.onData((data) => display.write(data));
  // Full-screen programs ask where the cursor is, and wait for the answer.
  display.onData(type);
  // Codex draws its input box in another way when the terminal tells its colours.
  for (const [code, colour] of COLOURS) {
    display.parser.registerOscHandler(code, (asked) => {
      if (asked === "?" && tellsColours) type(`\x1B]${code};rgb:${colour}\x1B\\`);
      return true;
    });
  }

  const done: Terminal["done"] = new Promise((resolve) => {
    pty.onExit(({ exitCode, signal = 0 }) => {
      ended = true;
      display.write("", () => resolve({ code: exitCode, signal }));
    });
  });

  function screen(): string {
    const buffer = display.buffer.active;
    let text = "";
    for (let row = 0; row < buffer.length; row++) {
      const wraps = buffer.getLine(row + 1)?.isWrapped;
      text += `${buffer.getLine(row)?.translateToString(!wraps)}${wraps ? "" : "\n"}`;
    }
    return text.trimEnd();
  }

  return {
    pid: pty.pid,
    display,
    done,
    type,
    screen,
    resize(columns, rows) {
      display.resize(columns, rows);
      pty.resize(columns, rows);
    },
    waitFor: (pattern, timeoutMs) => waitForText(screen, pattern, timeoutMs),
    kill: (signal) => pty.kill(signal),
    async dispose() {
      if (!ended) killGroup(pty.pid);
      await done;
      display.dispose();
    },
  };
}
