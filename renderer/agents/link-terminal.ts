import type { Terminal } from "@xterm/xterm";
import { TERMINAL_SCROLLBACK } from "#shared/agents/vocabulary.ts";
import type { TerminalOutput } from "#shared/operations/agents.ts";
import { messageOf, toFailure } from "#shared/operations/errors.ts";
import { call } from "../data/transport.ts";
import { toast } from "../ui/toast.tsx";

/** Device attributes, status and cursor reports, and mode requests. The core has answered them. */
const QUESTIONS = [
  { final: "c" },
  { prefix: ">", final: "c" },
  { final: "n" },
  { prefix: "?", final: "n" },
  { intermediates: "$", final: "p" },
  { prefix: "?", intermediates: "$", final: "p" },
];

const FULL_RESET = "\u001Bc";

/** Shows one of the core's terminals in a view. Returns what undoes that. */
export function linkTerminal(view: Terminal, id: string): () => void {
  const unlinked = new AbortController();
  const resize = (): Promise<unknown> =>
    call("terminals_resize", { id, columns: view.cols, rows: view.rows });

  view.options.scrollback = TERMINAL_SCROLLBACK;
  for (const question of QUESTIONS) view.parser.registerCsiHandler(question, () => true);
  view.parser.registerDcsHandler({ intermediates: "$", final: "q" }, () => true);
  view.onData((text) => void call("terminals_type", { id, text }).catch(complain));
  view.onResize(() => void resize().catch(complain));

  // It asks for more only once the last is drawn, which is all the back-pressure that it needs.
  async function follow(): Promise<void> {
    await resize();
    // Someone who is walking the tabs by keyboard keeps their place.
    if (!document.querySelector("[role=tab][data-focus-visible]")) view.focus();

    for (let cursor: number | null = null; ;) {
      const output: TerminalOutput = await call("terminals_read", { id, cursor });
      if (unlinked.signal.aborted) return;
      cursor = output.cursor;
      const text = output.isWhole ? FULL_RESET + output.text : output.text;
      await new Promise<void>((drawn) => view.write(text, drawn));
    }
  }

  follow().catch(complain);
  return () => unlinked.abort();
}

function complain(error: unknown): void {
  const isClosed = toFailure(error).code === "not-found";
  if (!isClosed) toast(messageOf(error), { tone: "red" });
}
