import "./ui/base.css";
import { createRoot } from "react-dom/client";
import type { Transport } from "#shared/operations/desktop.ts";
import { App } from "./app/app.tsx";
import { listenForShortcuts } from "./app/shortcuts.ts";
import { holdQuestionsUntil, keyOf, keep } from "./data/queries.ts";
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
  holdQuestionsUntil(firstPaint());
  if (root) createRoot(root).render(<App />);
});

/** A hidden window paints nothing, so this gives up soon. */
function firstPaint(): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, 300);
    new PerformanceObserver((paints) => {
      if (paints.getEntriesByName("first-contentful-paint").length > 0) resolve();
    }).observe({ type: "paint", buffered: true });
  });
}
