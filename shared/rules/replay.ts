import type { AccountId, AccountState } from "../quota/account.ts";
import type { Sample, Stretch } from "../quota/history.ts";
import { FRESH_FOR } from "../quota/reading.ts";
import { formatDuration, MINUTE } from "../time.ts";
import { ACTS_ON, otherProviderOf } from "./actions.ts";
import { type Finding, judgeAccount, mostConstrained, watchedAccounts } from "./condition.ts";
import type { Facts } from "./decision.ts";
import { Effects, hasEffect, type Machine } from "./effect.ts";
import { type Latch, stepLatches } from "./latch.ts";
import type { Condition, Rule } from "./rule.ts";
import { effectWords } from "./status.ts";

interface Period {
  from: number;
  to: number;
}

interface Past {
  machine: Machine;
  historyOf: (accountId: AccountId) => readonly Stretch[];
  period: Period;
}

export interface Replay {
  samples: Sample[];
  /** While the rule would have acted. */
  spans: Period[];
  /** For a rule that acts once per window, how often it would have. */
  firings: number | null;
  /** Why it did not act, the last time that it was met and did not. */
  hindrance: string | null;
}

/** An instant at which one account's verdict may change, with the account as it then stood. */
interface Moment {
  at: number;
  account: AccountState;
}

/** While a rule stays met, it is put to the launch decision at most this often in all. */
const MAX_DECISIONS = 1000;

/** Puts each moment of the stored history to the launch decision, under today's rules and settings. */
export function replayRule(rule: Rule, facts: Facts, { machine, historyOf, period }: Past): Replay {
  const { condition, action } = rule;
  const inPlay = [condition.provider, ...facts.rules.map((other) => otherProviderOf(other))];
  const accounts = new Map(
    facts.accounts
      .filter(({ provider }) => inPlay.includes(provider))
      .map((account): [AccountId, AccountState] => [account.id, { ...account, reading: null }]),
  );
  const watched = watchedAccounts(condition, facts.accounts).map(({ id }) => id);
  const moments = [...accounts.values()]
    .flatMap((account) => momentsOf(account, historyOf(account.id), condition, period))
    .toSorted((a, b) => a.at - b.at);

  const findings = new Map<AccountId, Finding>();
  const firings = ACTS_ON[action.kind] === "window" ? 0 : null;
  const replay: Replay = { samples: [], spans: [], firings, hindrance: null };
  let latches: Latch[] = [];
  let open: Period | null = null;
  let decided: { at: number; acts: boolean } | null = null;

  for (const { at, account } of moments) {
    accounts.set(account.id, account);
    const isWatched = watched.includes(account.id);
    if (isWatched) findings.set(account.id, judgeAccount(condition, account, at));
    const finding = mostConstrained(condition, [...findings.values()]);
    const usedPercent = finding.kind === "no-reading" ? null : finding.gauge.usedPercent;
    if (isWatched) replay.samples.push({ at, usedPercent });

    if (finding.kind !== "met") decided = null;
    else if (!decided || at - decided.at >= (period.to - period.from) / MAX_DECISIONS) {
      const then = { ...facts, accounts: [...accounts.values()], override: null, now: at };
      const effect = new Effects(then, machine).of(rule);
      decided = { at, acts: hasEffect(effect) };
      if (!decided.acts) replay.hindrance = effectWords(effect, then).reason;
    }

    const acts = decided?.acts ?? false;
    if (acts && !open) replay.spans.push((open = { from: at, to: period.to }));
    if (!acts && open) [open.to, open] = [at, null];

    if (replay.firings === null) continue;
    const met = finding.kind === "met" && acts ? finding.gauges : [];
    const step = stepLatches(latches, { line: condition, met, accounts: [account] });
    latches = step.latches;
    if (step.fired.length > 0) replay.firings += 1;
  }

  const last = replay.samples.at(-1);
  if (last) replay.samples.push({ ...last, at: period.to });
  return { ...replay, spans: replay.spans.filter(({ from, to }) => to > from) };
}

export function replayWords({ samples, spans, firings, hindrance }: Replay): string {
  if (samples.every(({ usedPercent }) => usedPercent === null)) return "No history to replay yet";

  const count = firings ?? spans.length;
  if (count === 0)
    return hindrance
      ? `Would not have acted, though it was met. ${hindrance}`
      : "Would not have acted";
  const times = ["once", "twice"][count - 1] ?? `${count} times`;
  const total = spans.reduce((sum, { from, to }) => sum + to - from, 0);
  return `Would have acted ${times}${firings === null ? `, for ${formatDuration(total)}` : ""}`;
}

function momentsOf(
  account: AccountState,
  stretches: readonly Stretch[],
  condition: Condition,
  period: Period,
): Moment[] {
  // History keeps only gauges. A sign-in that is missing now is taken to have been missing then.
  const isLasting = account.failure?.kind === "api-key" || account.failure?.kind === "signed-out";
  const failure = isLasting && account.provider !== condition.provider ? account.failure : null;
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
      return { at, account: { ...account, failure, reading } };
    });
  });
}
