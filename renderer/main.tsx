import "./ui/base.css";
import { createRoot } from "react-dom/client";
import type { Transport } from "#shared/operations/desktop.ts";
import { App } from "./app/app.tsx";
import { listenForShortcuts } from "./app/shortcuts.ts";
import { keyOf, keep } from "./data/queries.ts";
import { connect } from "./data/transport.ts";

declare global {
  interface Window {
    spillway: Transport;
  }
}

connect(window.spillway);
listenForShortcuts();

// The font and the gauges load side by side, so that the first frame already holds the footer.
void document.fonts.load("1em 'Inter Figures', 'Inter Variable'", "a0");
void keep(keyOf("usage_overview", {})).then(() => {
  const root = document.getElementById("root");
  if (root) createRoot(root).render(<App />);
});
