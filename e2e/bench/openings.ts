import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";

export interface Opening {
  name: string;
  /** The last match, which is in the topmost dialog. Without it, the last click is still timed. */
  click?: string;
  /** The parts that arrive last. */
  shows: string[];
  /** It is a dialog or a list of choices, to be put away before the next step. */
  isClosed?: boolean;
}

const button = (text: string): string => `button:has-text("${text}")`;

const page = (name: string, ...shows: string[]): Opening => ({
  name,
  click: `nav ${button(name)}`,
  shows,
});

const dialog = (name: string, click = button(name), shows = ".dialog .field"): Opening => ({
  name: `  ${name}`,
  click,
  shows: [shows],
  isClosed: true,
});

const section = (name: string): Opening => ({ ...page(name, ".setting"), name: `  ${name}` });

const editor = (fields: string): Opening[] => [
  { name: "  The rule editor", click: button("New rule"), shows: [fields, ".proof .rule-status"] },
  { name: "  With its replay", shows: [".proof .chart"] },
];

const SWITCH = 'input[aria-label="Enable rule-1"]';

export const OVERVIEW = [".landing", ".breakdown .chart", ".cover .setting"];

/** A walk through the window, from the Overview. */
export const WINDOW_OPENINGS: Opening[] = [
  { name: "Usage", click: `footer ${button("Claude")}`, shows: [".account", ".decision"] },
  { name: "Quota rules", click: "button.action-card", shows: [".rule"] },
  { name: "  A rule's switch", click: SWITCH, shows: [`${SWITCH}:not(:checked)`] },
  { name: "  With its new status", shows: ['.rule-body[data-state="disabled"]'] },
  { name: "  And back", click: SWITCH, shows: [`${SWITCH}:checked`] },
  ...editor(".diagram-threshold"),
  dialog("Its actions", ".diagram-box", ".then-fields"),
  page("Agents", ".run-row"),
  dialog("New agent"),
  dialog("New trigger"),
  dialog("New team"),
  { name: "  A run", click: ".run-row", shows: [".run-steps"] },
  page("Batches", ".batch-head"),
  dialog("New batch"),
  dialog("Details", ".batch-head >> nth=0 >> text=Details", ".dialog tbody tr"),
  dialog("New budget"),
  page("Activity", ".activity-row"),
  {
    name: "  An entry",
    click: '.activity-row:has-text("Unchanged") >> nth=0',
    shows: [".verdict"],
  },
  page("Settings", '.setting[aria-label="Another account"]', '.setting[aria-label="Keep working"]'),
  dialog("Add account"),
  section("Folders"),
  dialog("Add a folder"),
  section("Notifications"),
  section("Token counts"),
  section("Terminal"),
  section("Agent tools"),
  section("Phone"),
  section("Appearance"),
  page("Overview", ...OVERVIEW),
];

/** A walk through the phone page, from its gauges. */
export const PHONE_OPENINGS: Opening[] = [
  { name: "Spend", click: "text=Spend", shows: [".breakdown .chart"] },
  { name: "Decisions", click: "text=Decisions", shows: [".activity-row"] },
  page("Settings", ".card-row"),
  { name: "Quota rules", click: "button.action-card", shows: [".rule"] },
  ...editor(".field"),
];

/** In milliseconds, from the click to the end of the first frame that holds all and awaits nothing. */
export async function timeOpening(on: Page, { click, shows, isClosed }: Opening): Promise<number> {
  // As a person would, let the last step end.
  if (click) await sleep(250);
  const took = await on
    .locator(click ?? "body")
    .last()
    .evaluate(async (element: HTMLElement, wanted) => {
      if (element !== document.body) {
        performance.mark("click");
        element.click();
      }
      const since = (): number => performance.measure("opening", "click").duration;
      // "Am I covered?" waits for the user's own shell.
      const waiting = ".loading:not(.cover *), [data-arriving]";
      do {
        await new Promise(requestAnimationFrame);
        if (since() > 30_000) throw new Error(`No ${wanted.join(" or no ")}.`);
      } while (
        document.querySelector(waiting) ||
        !wanted.every((it) => document.querySelector(it))
      );
      await scheduler.postTask(() => {}, { priority: "user-blocking" });
      return since();
    }, shows);
  if (isClosed) await on.keyboard.press("Escape");
  return took;
}
