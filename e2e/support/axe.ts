import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import type * as Axe from "axe-core";

declare const axe: typeof Axe;

const SOURCE = new URL(import.meta.resolve("axe-core/axe.min.js"));

/** The only rules on which a theme has a bearing. */
export const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

/** What axe finds on the page, by these rules or by all. */
export async function violationsOn(page: Page, rules?: string[]): Promise<string[]> {
  const isLoaded = await page.evaluate(() => "axe" in window);
  if (!isLoaded) await page.evaluate(readFileSync(SOURCE, "utf8"));

  return page.evaluate(async (runOnly) => {
    // React Aria's announcement of a pending button outlives the button that labels it.
    const context = { exclude: "[data-live-announcer]" };
    const { violations } = await axe.run(context, { runOnly, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
    );
  }, rules);
}
