import { groupBy } from "es-toolkit";
import type { AccountUsage } from "#shared/operations/usage.ts";
import { fullest } from "#shared/quota/gauge.ts";
import { formatPercent, statusWords } from "#shared/quota/words.ts";

const BETWEEN = "  ·  ";

/** A menu label for each account: "Claude (Work):  Session 42%  ·  Week 10%". */
export function trayLines(accounts: readonly AccountUsage[]): string[] {
  if (accounts.length === 0) return ["No accounts yet"];

  return accounts.map((account) => {
    const { provider, providerName, label, gauges } = account;
    const hasSiblings = accounts.filter((other) => other.provider === provider).length > 1;
    const name = hasSiblings ? `${providerName} (${label})` : providerName;
    const figures = gauges.map((gauge) => `${gauge.label} ${formatPercent(gauge.usedPercent)}`);
    const line = `${name}:  ${[...figures, statusWords(account)].filter(Boolean).join(BETWEEN)}`;
    // A single "&" would mark the next letter as the item's shortcut.
    return line.replaceAll("&", "&&");
  });
}

/** Each provider's fullest gauge, as in the footer: "Claude 99%  ·  Codex 42%". */
export function trayTip(accounts: readonly AccountUsage[]): string {
  const byProvider = Object.entries(groupBy(accounts, ({ providerName }) => providerName));
  const figures = byProvider.flatMap(([name, own]) => {
    const gauge = fullest(own.flatMap(({ gauges }) => gauges));
    return gauge ? `${name} ${formatPercent(gauge.usedPercent)}` : [];
  });
  return figures.join(BETWEEN) || "Spillway";
}
