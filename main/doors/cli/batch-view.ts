import { optionAt } from "#shared/admission/batch-options.ts";
import {
  describeBasis,
  describeCounts,
  describeSpend,
  describeWhere,
  planName,
} from "#shared/admission/batch-words.ts";
import { asOneLine, countOf, formatCount } from "#shared/admission/words.ts";
import type { BatchPlan, BatchReport, ItemReport } from "#shared/operations/batches.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { formatInstant } from "#shared/time.ts";

const BAR_WIDTH = 24;
const FAILURES_SHOWN = 10;

export function planLines(plan: BatchPlan, heading = "Plan"): string[] {
  const basis = describeBasis(plan);
  return plainLines([
    `${heading}: ${planName(plan)}. ${plan.summary}`,
    basis && `  ${basis}`,
    plan.canRunWhatFits && "  To use what is left of this window, add --run-what-fits.",
  ]);
}

export function progressLine(batch: BatchReport, width: number): string {
  const { total, pending } = batch.items;
  const filled = Math.round(((total - pending) / total) * BAR_WIDTH);
  const bar = "█".repeat(filled).padEnd(BAR_WIDTH, "░");
  const words = batch.note ?? `${describeCounts(batch)} · ${countOf(batch.tokens, "token")}`;
  return `${bar} ${asOneLine(words)}`.slice(0, width - 1);
}

export function summaryLines(batch: BatchReport, failures: readonly ItemReport[]): string[] {
  const { job, state, note, resumeAt, items, tokens, totalTokens, ranOn, out } = batch;
  const unshown = items.failed - Math.min(failures.length, FAILURES_SHOWN);
  const latest = tokens === totalTokens ? "" : `, ${formatCount(tokens)} by the latest run`;
  return plainLines([
    `${job} (${state}): ${describeCounts(batch)}. ${describeSpend(batch)}${latest}.`,
    ranOn.some(({ rule }) => rule) && `It ran on ${describeWhere(batch)}.`,
    ...failures
      .slice(0, FAILURES_SHOWN)
      .map((item) => `  row ${item.row}, key ${item.key}: ${item.note}`),
    unshown > 0 && `  and ${unshown} more`,
    note,
    state === "deferred" &&
      resumeAt &&
      `It resumes at ${formatInstant(resumeAt)}, if the app or \`spillway serve\` is running. Else run it again then.`,
    items.done > 0 && `Results: ${out}`,
  ]);
}

/** Keys and notes are other people's text, which must not steer the terminal. */
export function plainLines(lines: readonly (string | false | null | undefined)[]): string[] {
  return lines.flatMap((line) => (line ? asOneLine(line) : []));
}

/** Names each wrong field as the flag that the user typed. */
export function withFlagNames(error: unknown): never {
  if (!(error instanceof OperationError) || !error.problems) throw error;
  const lines = error.problems.map(
    ({ field, message }) => `${optionAt(field)?.flag ?? field}: ${message}`,
  );
  throw new OperationError(error.code, lines.join("\n"), error.problems);
}
