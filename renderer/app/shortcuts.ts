import type { Destination } from "#shared/operations/desktop.ts";
import { onEvent } from "../data/transport.ts";
import { showOverlay, showPage } from "./navigation.ts";
import { PAGES } from "./pages.ts";

const DESTINATIONS: Record<Destination, () => void> = {
  usage: () => showOverlay({ kind: "usage" }),
  rules: () => showOverlay({ kind: "rules" }),
  "new-rule": () => showOverlay({ kind: "rules", edit: "blank" }),
  activity: () => showPage("activity"),
  settings: () => showPage("settings"),
};

/** Follows the native menu and the tray, and gives each page of the sidebar a number key. */
export function listenForShortcuts(): void {
  onEvent("navigate", (destination) => DESTINATIONS[destination]());

  document.addEventListener("keydown", ({ ctrlKey, metaKey, altKey, key }) => {
    const page = PAGES[Number(key) - 1];
    if (page && (ctrlKey || metaKey) && !altKey) showPage(page.id);
  });
}
