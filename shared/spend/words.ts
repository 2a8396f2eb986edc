import type { Tokens } from "./tokens.ts";

export const GROUPINGS = ["project", "model", "day", "account", "conversation"] as const;
export type Grouping = (typeof GROUPINGS)[number];

export const TOKEN_LABELS: Record<keyof Tokens, string> = {
  input: "Input",
  cacheWrite: "Cache write",
  cacheRead: "Cache read",
  output: "Output",
};
export const TOKEN_KINDS = Object.keys(TOKEN_LABELS) as (keyof Tokens)[];

export const ELSEWHERE_MEANS = "Other machines, the web and unlogged requests";

/** "31%", "<1%". */
export function formatShare(percent: number): string {
  return percent > 0 && percent < 0.5 ? "<1%" : `${Math.round(percent)}%`;
}

/** "about 31% of Claude's week". */
export function describeShare(percent: number, gaugeName: string): string {
  return `${percent < 0.5 ? "under 1%" : `about ${formatShare(percent)}`} of ${gaugeName}`;
}

const THOUSANDS = ["", "K", "M", "B", "T"];

/** "940", "12.3K", "1.24B". `Intl` takes too long to load for a command. */
export function formatTokens(count: number): string {
  const rounded = Number(count.toPrecision(3));
  const step = Math.max(
    0,
    THOUSANDS.findLastIndex((_, power) => rounded >= 1000 ** power),
  );
  return `${rounded / 1000 ** step}${THOUSANDS[step]}`;
}
