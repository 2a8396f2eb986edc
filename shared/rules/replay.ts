import type { AccountState } from "../quota/account.ts";
import type { Sample, Stretch } from "../quota/history.ts";
import { FRESH_FOR } from "../quota/reading.ts";
import { formatDuration, MINUTE } from "../time.ts";
import { type Finding, judgeAccount, mostConstrained } from "./condition.ts";
import { type Latch, stepLatches } from "./latch.ts";
import type { Condition, Rule } from "./rule.ts";

export interface Period {
  from: number;
  to: number;
}

export interface AccountHistory {
  account: AccountState;
  stretches: readonly Stretch[];
}

export interface Replay {
  samples: Sample[];
  /** While the condition held. */
  spans: Period[];
  /** For a rule that acts once per window, how often it would have. */
  firings: number | null;
}

/** An instant at which one account's verdict may change, with the account as it then stood. */
interface Moment {
  at: number;
  index: number;
  account: AccountState;
}

/** Walks the stored history through the same judgement that decides launches. */
export function replayRule(
  { condition, action }: Pick<Rule, "condition" | "action">,
  histories: readonly AccountHistory[],
  period: Period,
): Replay {
  const moments = histories
    .flatMap((history, index) => momentsOf(history, index, condition, period))
    .toSorted((a, b) => a.at - b.at);

  const findings: Finding[] = histories.map(() => ({ kind: "no-reading" }));
  const replay: Replay = {
    samples: [],
    spans: [],
    firings: action.kind === "run-trigger" ? 0 : null,
  };
  let latches: Latch[] = [];
  let open: Period | null = null;

  for (const { at, index, account } of moments) {
    findings[index] = judgeAccount(condition, account, at);
    const finding = mostConstrained(condition, findings);
    replay.samples.push({
      at,
      usedPercent: finding.kind === "no-reading" ? null : finding.gauge.usedPercent,
    });

    if (finding.kind === "met" && !open) replay.spans.push((open = { from: at, to: period.to }));
    if (finding.kind !== "met" && open) [open.to, open] = [at, null];

    if (replay.firings === null) continue;
    const step = stepLatches(latches, {
      line: condition,
      met: finding.kind === "met" ? finding.gauges : [],
      accounts: [account],
    });
    latches = step.latches;
    if (step.fired.length > 0) replay.firings += 1;
  }

  const last = replay.samples.at(-1);
  if (last) replay.samples.push({ ...last, at: period.to });
  return { ...replay, spans: replay.spans.filter(({ from, to }) => to > from) };
}

export function replayWords({ samples, spans, firings }: Replay): string {
  if (samples.every(({ usedPercent }) => usedPercent === null)) return "No history to replay yet";

  const count = firings ?? spans.length;
  if (count === 0) return "Would not have acted";
  const times = ["once", "twice"][count - 1] ?? `${count} times`;
  const total = spans.reduce((sum, { from, to }) => sum + to - from, 0);
  return `Would have acted ${times}${firings === null ? `, for ${formatDuration(total)}` : ""}`;
}

function momentsOf(
  { account, stretches }: AccountHistory,
  index: number,
  condition: Condition,
  period: Period,
): Moment[] {
  const nearReset = (condition.withinMinutesOfReset ?? 0) * MINUTE;

  return stretches.flatMap(({ firstAt, lastAt, gauges }, position) => {
    const start = Math.max(firstAt, period.from);
    const end = Math.min(stretches[position + 1]?.firstAt ?? Infinity, period.to + 1);
    const instants = [start, lastAt, lastAt + FRESH_FOR];
    for (const { resetsAt } of gauges)
      if (resetsAt !== null) instants.push(resetsAt, resetsAt - nearReset);

    return [...new Set(instants.filter((at) => at >= start && at < end))].map((at) => {
      const reading = {
        readAt: Math.min(at, lastAt),
        gauges,
        plan: null,
        overage: null,
        refusal: null,
      };
      return { at, index, account: { ...account, failure: null, reading } };
    });
  });
}
