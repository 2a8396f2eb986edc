import type { Bridge } from "#shared/operations/desktop.ts";
import type { Reply } from "#shared/operations/table.ts";
import { keep, keyOf } from "../data/queries.ts";
import { connect } from "../data/transport.ts";

declare global {
  interface Window {
    spillway: Bridge;
  }
}

connect({
  ...window.spillway,
  call: async (name, input) => JSON.parse(await window.spillway.call(name, input)) as Reply,
});

// The font and the gauges load side by side, so that the first frame already holds the footer.
// A request notes who made it. From the script's top level, V8 would parse all of it again for that.
queueMicrotask(() => void document.fonts.load("1em 'Inter Figures', 'Inter Variable'", "a0"));
export const firstAnswer = keep(keyOf("usage_overview", {}));
