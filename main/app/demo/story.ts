import { clamp } from "es-toolkit";
import type { Span } from "#shared/quota/forecast.ts";
import { type Gauge, type NamedWindow, WINDOW_LENGTH } from "#shared/quota/gauge.ts";
import type { ProviderId } from "#shared/quota/provider.ts";
import type { RuleInput } from "#shared/rules/rule.ts";
import { DAY, MINUTE, SECOND } from "#shared/time.ts";

/** How long after the demo starts the first account's session is full. */
export const FILLS_AFTER = 25 * SECOND;

export const SAMPLE_PROJECT = "storefront";

interface SampleGauge {
  window: NamedWindow;
  pool?: string;
  /** When the demo starts. */
  resetsIn: number;
  percent: number;
  /** Points gained while the story is told; after it, the gauge goes on at its earlier pace. */
  surge?: number;
  /** Where each earlier window ended, the latest first. Over 100, it was full before its reset. */
  earlier: number[];
  /** For a plan with no session gauge, whose work still comes in sessions. */
  isHidden?: true;
}

export interface SampleAccount {
  provider: ProviderId;
  name: string;
  label: string;
  email: string;
  plan: string;
  /** Those that its sample conversations use, in turn. */
  models: string[];
  gauges: SampleGauge[];
}

const BUSY = [46, 0, 0, 71, 58, 34, 0, 62, 150, 83, 0, 0, 55, 77, 41, 0, 0, 66, 139, 90, 28, 0, 0];
const QUIET = [22, 0, 0, 35, 48, 12, 0, 0, 57, 31, 18, 0, 0, 26, 44];

export const SAMPLE_ACCOUNTS: SampleAccount[] = [
  {
    provider: "claude",
    name: "default",
    label: "Personal",
    email: "personal@example.com",
    plan: "max",
    models: ["claude-opus-5-6", "claude-fable-5-6", "claude-opus-5-6", "claude-sonnet-5-6"],
    gauges: [
      { window: "session", resetsIn: 100 * MINUTE, percent: 91, surge: 8, earlier: BUSY },
      { window: "weekly", resetsIn: 2.2 * DAY, percent: 57, earlier: [88] },
      { window: "weekly", pool: "fable", resetsIn: 2.2 * DAY, percent: 78, earlier: [96] },
    ],
  },
  {
    provider: "claude",
    name: "work",
    label: "Work",
    email: "work@example.com",
    plan: "team",
    models: ["claude-opus-5-6", "claude-sonnet-5-6"],
    gauges: [
      { window: "session", resetsIn: 130 * MINUTE, percent: 34, surge: 2, earlier: QUIET },
      { window: "weekly", resetsIn: 4 * DAY, percent: 29, earlier: [61] },
    ],
  },
  {
    provider: "codex",
    name: "default",
    label: "Personal",
    email: "personal@example.com",
    plan: "pro",
    models: ["gpt-6-sol", "gpt-6-sol", "gpt-6-luna"],
    gauges: [
      { window: "session", resetsIn: 190 * MINUTE, percent: 16, surge: 1, earlier: QUIET },
      { window: "weekly", resetsIn: 3.1 * DAY, percent: 42, earlier: [53] },
    ],
  },
  {
    provider: "copilot",
    name: "default",
    label: "Personal",
    email: "sample-user",
    plan: "individual",
    models: ["claude-sonnet-5.5", "gpt-6-sol"],
    gauges: [
      { window: "session", resetsIn: 60 * MINUTE, percent: 12, earlier: QUIET, isHidden: true },
      { window: "monthly", resetsIn: 12 * DAY, percent: 47, earlier: [81] },
    ],
  },
];

export function hasSample(provider: unknown): boolean {
  return SAMPLE_ACCOUNTS.some((account) => account.provider === provider);
}

export const SAMPLE_RULES: RuleInput[] = [
  {
    name: "Claude → Codex",
    condition: { provider: "claude", percent: 99 },
    action: { kind: "adjust-launch", provider: "codex" },
  },
  {
    name: "Hand Claude over to Codex",
    condition: { provider: "claude", percent: 99 },
    action: { kind: "switch-running", provider: "codex" },
  },
  {
    name: "Spare Fable",
    condition: { provider: "claude", pool: "fable", window: "weekly", percent: 90 },
    action: { kind: "adjust-launch", model: "opus" },
  },
  {
    name: "Keep some Codex for me",
    condition: { provider: "codex", window: "weekly", percent: 85 },
    action: { kind: "block-launch", scope: "scheduled" },
  },
];

/** An account's gauges at any instant, before the demo's start or after it. */
export function gaugesAt(account: SampleAccount, startedAt: number, at: number): Gauge[] {
  const shown = account.gauges.filter(({ isHidden }) => !isHidden);
  return shown.map((gauge) => {
    const { window, pool = null, percent, earlier } = gauge;
    const { windowsAgo, startsAt, resetsAt } = windowAt(gauge, startedAt, at);
    // A week fills as its sessions do.
    const workUntil = (instant: number): number =>
      workBetween(account, startedAt, startsAt, instant);
    const [full, fullAt] =
      windowsAgo === 0
        ? [percent, startedAt]
        : [earlier[(Math.abs(windowsAgo) - 1) % earlier.length] ?? 0, resetsAt];
    const used =
      window === "session"
        ? sessionAt(gauge, startedAt, at)
        : (full * workUntil(at)) / workUntil(fullAt);
    return { window, pool, usedPercent: Math.min(Math.floor(used + 1e-9), 100), resetsAt };
  });
}

/** In points of the account's session gauge, over however many windows. */
export function workBetween(
  account: SampleAccount,
  startedAt: number,
  from: number,
  to: number,
): number {
  const session = account.gauges.find(({ window }) => window === "session");
  let work = 0;
  for (let at = from; session && at < to;) {
    const { resetsAt } = windowAt(session, startedAt, at);
    work +=
      sessionAt(session, startedAt, Math.min(to, resetsAt - 1)) - sessionAt(session, startedAt, at);
    at = resetsAt;
  }
  return work;
}

function sessionAt(gauge: SampleGauge, startedAt: number, at: number): number {
  const { percent, surge = 0, earlier } = gauge;
  const { windowsAgo, startsAt, resetsAt } = windowAt(gauge, startedAt, at);
  const effort = (instant: number): number =>
    inBursts((instant - startsAt) / (resetsAt - startsAt));
  const used =
    windowsAgo === 0
      ? (percent * effort(at)) / effort(startedAt) +
        surge * clamp((at - startedAt) / FILLS_AFTER, 0, 1)
      : (earlier[(Math.abs(windowsAgo) - 1) % earlier.length] ?? 0) * effort(at);
  return Math.min(used, 100);
}

function windowAt(
  { window, resetsIn }: SampleGauge,
  startedAt: number,
  at: number,
): Span & { windowsAgo: number } {
  const length = WINDOW_LENGTH[window];
  const firstReset = startedAt + Math.round(resetsIn);
  const windowsAgo = Math.ceil((firstReset - at) / length) - 1;
  const resetsAt = firstReset - windowsAgo * length;
  return { windowsAgo, startsAt: resetsAt - length, resetsAt };
}

/** From 0 to 1 and never back, in spurts, as people work. */
function inBursts(share: number): number {
  const turns = 5 * 2 * Math.PI;
  return share - (0.8 * Math.sin(share * turns)) / turns;
}
