import type { RunningAgent } from "#main/launch/running-agents.ts";
import { type Survey, worthShowing } from "#main/quota/accounts/survey.ts";
import { descendantsOf } from "#main/system/process-tree.ts";
import type { AccountId } from "#shared/quota/account.ts";
import { bindingGauge } from "#shared/quota/binding.ts";
import { liveGauges, refusalOf, statusOf } from "#shared/quota/reading.ts";
import { formatPercent, gaugeLabel, providerName } from "#shared/quota/words.ts";
import { formatDuration, toIso } from "#shared/time.ts";

export const LINE_PARTS = ["window", "reset", "agent"] as const;
export type LinePart = (typeof LINE_PARTS)[number];

interface LineOptions {
  show: readonly LinePart[];
  /** The account of this pane's agent. It comes first, and is marked. */
  current: AccountId | null;
  now: number;
}

/** "Claude 42% · Codex 7%": each account's binding gauge. A held one is marked with "~". */
export function usageLine(
  { accounts: all, providers }: Survey,
  { show, current, now }: LineOptions,
): string {
  const accounts = worthShowing(all);
  return accounts
    .map((account) => ({
      ...account,
      status: statusOf(account, now),
      refusal: refusalOf(account, now),
      gauges: liveGauges(account, now),
    }))
    .filter(
      ({ id, gauges, status }) => id === current || gauges.length > 0 || status !== "signed-out",
    )
    .toSorted((a, b) => Number(b.id === current) - Number(a.id === current))
    .map(({ id, provider, label, gauges, status, refusal }) => {
      const hasSiblings = accounts.filter((other) => other.provider === provider).length > 1;
      const gauge = bindingGauge(
        gauges.map((each) => ({ ...each, resetsAt: toIso(each.resetsAt) })),
      );
      const resetsAt = show.includes("reset") && gauge?.resetsAt;
      return [
        id === current && "▸",
        `${providerName(providers, provider)}${hasSiblings ? `/${label}` : ""}`,
        gauge
          ? `${status === "ok" ? "" : "~"}${formatPercent(gauge.usedPercent)}`
          : !refusal && "?",
        refusal && "refused",
        show.includes("window") && gauge && gaugeLabel(providers, provider, gauge).toLowerCase(),
        resetsAt && `↻ ${formatDuration(Date.parse(resetsAt) - now)}`,
      ]
        .filter(Boolean)
        .join(" ");
    })
    .join(" · ");
}

/** Shells, launchers and our own supervisor can stand between a pane, its agent and a status line. */
const MAX_DEPTH = 8;

/** The outermost agent under the pane's process or, with no pane, the innermost above this one. */
export function agentOfPane(
  agents: readonly RunningAgent[],
  pane: number | undefined,
): RunningAgent | undefined {
  if (pane === undefined)
    return agents.findLast(({ pid }) => descendantsOf(pid, MAX_DEPTH).includes(process.pid));

  const inPane = [pane, ...descendantsOf(pane, MAX_DEPTH)];
  return agents.find(({ pid }) => inPane.includes(pid));
}
