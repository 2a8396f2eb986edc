import type { Terminal } from "@xterm/xterm";

/** What agent CLIs take for "a new line, not yet sent". */
const NEW_LINE = "\u001B\r";

/** The keys that people expect of a terminal program. Returns false for those that it took. */
export function handleTerminalKey(terminal: Terminal, event: KeyboardEvent): boolean {
  const { type, ctrlKey, shiftKey, altKey } = event;
  const key = event.key.toLowerCase();
  const take = (act: () => void): false => {
    event.preventDefault();
    if (type === "keydown") act();
    return false;
  };

  if (altKey) return true;
  if (key === "enter" && shiftKey) return take(() => terminal.input(NEW_LINE));
  // Tab and Escape belong to the agent, so the keyboard needs another way out.
  if (key === "f6") return take(() => focusBefore(terminal));
  if (!ctrlKey) return true;

  if (key === "c" && (shiftKey || terminal.hasSelection())) return take(() => copy(terminal));
  // Left to the page: it pastes, and it switches pages by number.
  return !(key === "v" && shiftKey) && !/^[1-9]$/.test(key);
}

/** The selection goes, so that the next Ctrl-C interrupts. */
function copy(terminal: Terminal): void {
  if (terminal.hasSelection()) void navigator.clipboard.writeText(terminal.getSelection());
  terminal.clearSelection();
}

function focusBefore({ textarea }: Terminal): void {
  const stops = [...document.querySelectorAll<HTMLElement>("button:enabled, textarea")];
  if (textarea) stops[stops.indexOf(textarea) - 1]?.focus();
}
