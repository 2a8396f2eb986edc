import type { AccountUsage, GaugeUsage } from "#shared/operations/usage.ts";
import { howToReport, isWorthReporting, PARTLY_READ } from "#shared/quota/bug-report.ts";
import { levelOf } from "#shared/quota/levels.ts";
import { capitalise, describeAllowance, formatPercent, statusWords } from "#shared/quota/words.ts";
import { formatDuration } from "#shared/time.ts";
import { columns } from "./print.ts";
import { paint, type Tone } from "./say.ts";

const BAR_WIDTH = 20;

export function usageBars(accounts: readonly AccountUsage[], now: number): string[] {
  if (accounts.length === 0)
    return ["No agent CLI was found. Install one and sign in, then try again."];

  // One table for all accounts, so that their bars line up.
  const rows = columns(
    accounts.flatMap(({ gauges }) => gauges.map((gauge) => gaugeRow(gauge, now))),
    "  ",
  );
  return accounts.flatMap((account, index) => [
    ...(index > 0 ? [""] : []),
    heading(account, now),
    ...rows.splice(0, account.gauges.length),
    ...notes(account, now).map((note) => `  ${note}`),
  ]);
}

function heading(account: AccountUsage, now: number): string {
  const { id, providerName, label, plan, email, readAt, status } = account;
  const age = readAt && `read ${formatDuration(now - Date.parse(readAt))} ago`;
  const details = paint(
    "dim",
    [id, plan && capitalise(plan), email, age].filter(Boolean).join(" · "),
  );
  return `${paint("bold", `${providerName} · ${label}`)}  ${details}${status === "ok" ? "" : `  ${paint("amber", statusWords(account))}`}`;
}

function gaugeRow(gauge: GaugeUsage, now: number): string[] {
  const { label, usedPercent, resetsAt, forecast, allowance } = gauge;
  const filled = Math.max(Math.floor((usedPercent / 100) * BAR_WIDTH), usedPercent >= 1 ? 1 : 0);
  const unstarted = usedPercent === 0 ? "not started" : "";
  return [
    label,
    paint(toneOf(usedPercent), "█".repeat(filled)) + paint("dim", "░".repeat(BAR_WIDTH - filled)),
    `${formatPercent(usedPercent).padStart(4)} used`,
    resetsAt ? `resets in ${formatDuration(Date.parse(resetsAt) - now)}` : unstarted,
    [
      allowance && describeAllowance(allowance),
      forecast?.runsOutAt && paint("amber", forecast.text),
    ]
      .filter(Boolean)
      .join(" · "),
  ];
}

function notes(
  { id, failure, isPartial, backOffUntil, refusal, overage, note }: AccountUsage,
  now: number,
): string[] {
  const signIn = failure?.kind === "signed-out" ? ` Run: spillway accounts sign-in ${id}` : "";
  const retry = backOffUntil
    ? ` Next try in ${formatDuration(Date.parse(backOffUntil) - now)}.`
    : "";
  return [
    note,
    overage && `Paid overage is on: ${overage.text}`,
    refusal && paint("red", `Refuses work: ${refusal}`),
    failure && paint("amber", failure.message + signIn + retry),
    !failure && isPartial && paint("amber", PARTLY_READ),
    isWorthReporting(failure, isPartial) && howToReport(id),
  ].filter((line) => typeof line === "string");
}

function toneOf(usedPercent: number): Tone {
  const level = levelOf(usedPercent);
  return level === "calm" ? "green" : level;
}
