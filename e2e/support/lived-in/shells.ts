import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SYSTEM_PATH } from "../paths.ts";
import type { Sandbox } from "../sandbox.ts";
import type { Terminal } from "../terminal.ts";
import { PROMPT } from "./start-up-files.ts";

export type ShellName = "bash" | "zsh" | "fish";

export interface ShellWindow extends Terminal {
  /** Types one line at the prompt. `output` is what the screen showed until it ended. */
  run(line: string, timeoutMs?: number): Promise<{ code: number; output: string }>;
}

/** What a desktop gives a program: none of the user's own folders. */
export const DESKTOP_PATH = SYSTEM_PATH.join(":");

/** On a Mac it is off the box's PATH. */
const BREWED_TMUX = ["/opt/homebrew/bin/tmux", "/usr/local/bin/tmux"];

export function shellPath(shell: ShellName): string {
  const known = readFileSync("/etc/shells", "utf8").split("\n");
  const path = known.find((line) => line.endsWith(`/${shell}`));
  if (!path) throw new Error(`${shell} is not installed. \`npm test\` installs it.`);
  return path;
}

export function openShell(box: Sandbox, shell: ShellName, login: boolean): Promise<ShellWindow> {
  return openWindow(box, shell, [shellPath(shell), login ? "-il" : "-i"]);
}

/** A new window, which is a login shell, on a tmux server that belongs to the box. */
export function openTmux(box: Sandbox, shell: ShellName): Promise<ShellWindow> {
  const tmux = [BREWED_TMUX.find(existsSync) ?? "tmux", "-S", join(box.root, "tmux.socket")];
  box.onDispose(() => box.run([...tmux, "kill-server"]));
  return openWindow(box, shell, [...tmux, "new-session", shellPath(shell), "-l"]);
}

async function openWindow(box: Sandbox, shell: ShellName, argv: string[]): Promise<ShellWindow> {
  const terminal = box.terminal(argv, { env: { PATH: DESKTOP_PATH, SHELL: shellPath(shell) } });
  await terminal.waitFor(PROMPT);

  let count = 0;
  const run: ShellWindow["run"] = async (line, timeoutMs) => {
    const turn = ++count;
    const status = shell === "fish" ? "$status" : "$?";
    // The quotes keep the typed line from matching what it prints.
    terminal.type(`echo "<"${turn}">"; ${line}; echo "<"/${turn} ${status}">"\r`);
    const ended = new RegExp(`</${turn} (\\d+)>\\s+${PROMPT}`);
    const screen = await terminal.waitFor(ended, timeoutMs);
    const end = ended.exec(screen)!;
    // In tmux, the start of a long output has scrolled away.
    const output = screen.slice(0, end.index).split(`<${turn}>`).at(-1)!;
    return { code: Number(end[1]), output: output.trim() };
  };
  return { ...terminal, run };
}
