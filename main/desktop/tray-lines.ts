import type { AccountUsage } from "#shared/operations/usage.ts";
import { formatPercent } from "#shared/quota/words.ts";

const NOTES = {
  ok: "",
  stale: "stale",
  "signed-out": "signed out",
  "no-reading": "no reading yet",
};

/** A menu label for each account: "Claude (Work):  Session 42%  ·  Week 10%". */
export function trayLines(accounts: readonly AccountUsage[]): string[] {
  if (accounts.length === 0) return ["No accounts yet"];

  return accounts.map(({ provider, providerName, label, status, gauges }) => {
    const hasSiblings = accounts.filter((other) => other.provider === provider).length > 1;
    const name = hasSiblings ? `${providerName} (${label})` : providerName;
    const figures = gauges.map((gauge) => `${gauge.label} ${formatPercent(gauge.usedPercent)}`);
    // A single "&" would mark the next letter as the item's shortcut.
    return `${name}:  ${[...figures, NOTES[status]].filter(Boolean).join("  ·  ")}`.replaceAll(
      "&",
      "&&",
    );
  });
}
