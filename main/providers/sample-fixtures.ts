import { readFileSync } from "node:fs";
import type { Scan } from "./provider.ts";

/** The clock of every sample. */
export const NOW = Date.parse("2026-12-31T13:00:00Z");

export function sampleText(provider: string, name: string): string {
  return readFileSync(new URL(`${provider}/samples/${name}`, import.meta.url), "utf8");
}

export function sample(provider: string, name: string): unknown {
  return JSON.parse(sampleText(provider, `${name}.json`));
}

/** A scan in short: its gauges as "pool window percent reset", or the kind of its failure. */
export function outline({ reading, failure }: Scan): string[] | string | undefined {
  const gauges = reading?.gauges.map(({ pool, window, usedPercent, resetsAt }) =>
    [pool, window, usedPercent, resetsAt && new Date(resetsAt).toISOString().slice(5, 19)]
      .filter((part) => part !== null)
      .join(" "),
  );
  return gauges ?? failure?.kind;
}
