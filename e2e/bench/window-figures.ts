import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Sandbox } from "#e2e/support/sandbox.ts";

export const ELECTRON: string = createRequire(import.meta.url)("electron");
export const EMPTY_WINDOW = join(import.meta.dirname, "empty-window");

/** The window's goals are set for 20 accounts and 100 rules, which is ten times this. */
export const USUAL = { rules: 10, "MB of conversations": 5 };

/** So that the window opens on the Overview. */
export function skipWelcome(box: Sandbox): void {
  const profile = join(box.spillwayHome, "desktop");
  mkdirSync(profile, { recursive: true });
  writeFileSync(join(profile, "preferences.json"), JSON.stringify({ welcomed: true }));
}

export function report(what: string, figure: string, target = ""): void {
  console.log(`  ${what.padEnd(28)}${figure.padEnd(40)}${target && `target: ${target}`}`);
}

export function ratio(ours: number, empty: number, unit: string): string {
  return `${(ours / empty).toFixed(2)}× (${Math.round(ours)} ${unit}; empty ${Math.round(empty)} ${unit})`;
}
