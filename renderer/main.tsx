import "./ui/base.css";
import { firstAnswer } from "./app/first-answer.ts";
// These come after it, so that the core answers while they load.
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { App } from "./app/app.tsx";
import { listenForShortcuts } from "./app/shortcuts.ts";
import { holdQuestionsUntil } from "./data/queries.ts";

listenForShortcuts();

void firstAnswer.then(() => {
  const root = document.getElementById("root");
  holdQuestionsUntil(firstPaint());
  if (root) flushSync(() => createRoot(root).render(<App />));
});

/** A hidden window paints nothing, so this gives up soon. */
function firstPaint(): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, 500);
    new PerformanceObserver((paints) => {
      if (paints.getEntriesByName("first-contentful-paint").length > 0) resolve();
    }).observe({ type: "paint", buffered: true });
  });
}
