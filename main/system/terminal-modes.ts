import type { Terminal } from "@xterm/headless";

export const VISIBLE_CURSOR = 25;

/** Reports each private mode that a program turns on or off. xterm exposes only some of them. */
export function onPrivateMode(
  terminal: Terminal,
  listener: (mode: number, isOn: boolean) => void,
): void {
  for (const final of ["h", "l"]) {
    terminal.parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
      for (const mode of modes.flat()) listener(mode, final === "h");
      return false;
    });
  }
}
