import type { Transport } from "#shared/operations/desktop.ts";
import { keep, keyOf } from "../data/queries.ts";
import { connect } from "../data/transport.ts";

declare global {
  interface Window {
    spillway: Transport;
  }
}

connect(window.spillway);

// The font and the gauges load side by side, so that the first frame already holds the footer.
void document.fonts.load("1em 'Inter Figures', 'Inter Variable'", "a0");
export const firstAnswer = keep(keyOf("usage_overview", {}));
