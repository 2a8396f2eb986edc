import {
  BATCH_OPTIONS,
  type BatchOption,
  inWindowWords,
  optionAt,
} from "#shared/admission/batch-options.ts";
import type { Target } from "#shared/operations/batches.ts";
import type { Failure } from "#shared/operations/errors.ts";
import type { Input } from "#shared/operations/table.ts";

/** A batch as it is being typed, so with blank text where something is yet to be given. */
export type Draft = Input<"batch_start">;

export const BLANK: Draft = { job: "", file: "", prompt: "", out: "", target: {} };

/** What an empty name and an empty results file stand for. */
export function defaultsOf({ file, job }: Draft): Pick<Draft, "job" | "out"> {
  const stem = file
    .trim()
    .replace(/^.*[/\\]|\.\w+$/g, "")
    .replace(/[^\p{L}\p{N}_]+/gu, "-")
    .replace(/^[-_]+|-$/g, "");
  const name = job.trim() || stem.slice(0, 64);
  return { job: name, out: name && `${name}.results.jsonl` };
}

export function hasPlace({ provider, account, endpoint }: Target): boolean {
  return (provider ?? account ?? endpoint) !== undefined;
}

export function usesAgent({ target, reroute, deadline }: Draft): boolean {
  return [target, deadline ? reroute : undefined].some((each) => each?.provider ?? each?.account);
}

export function toSpec(draft: Draft): Draft {
  const { prompt, expect, target, reroute, deadline, keep } = draft;
  const defaults = defaultsOf(draft);
  return {
    ...withoutBlanks(draft),
    job: defaults.job,
    out: draft.out.trim() || defaults.out,
    // Their spaces mean something.
    prompt,
    expect: expect?.trim() ? expect : undefined,
    keep: usesAgent(draft) ? keep : undefined,
    target: toTarget(target),
    reroute: deadline && reroute && hasPlace(reroute) ? toTarget(reroute) : undefined,
  };
}

function toTarget(target: Target): Target {
  return { ...withoutBlanks(target), endpoint: target.endpoint?.trim() };
}

function withoutBlanks<Fields extends object>(fields: Fields): Fields {
  const trimmed = Object.entries(fields).map(([name, value]: [string, unknown]) => [
    name,
    typeof value === "string" ? value.trim() || undefined : value,
  ]);
  return Object.fromEntries(trimmed) as Fields;
}

/** The options that a failure is about: its problems' fields, or else the flags in its message. */
export function optionsIn({ message, problems }: Failure): BatchOption[] {
  const fields = problems?.map(({ field }) => field.replace(/^target\./, ""));
  const flags = message.split(/[^a-z-]+/);
  return (Object.keys(BATCH_OPTIONS) as BatchOption[]).filter((option) =>
    fields ? fields.includes(option) : flags.includes(BATCH_OPTIONS[option].flag),
  );
}

/** In the words of the form. */
export function describeFailure({ message, problems }: Failure): string {
  const lines = problems?.map((problem) => {
    const label = optionAt(problem.field)?.label;
    return label
      ? `“${label}” ${problem.message.replace(/^\p{Lu}/u, "is wrong: $&")}.`
      : problem.message;
  });
  return lines?.join(" ") ?? inWindowWords(message);
}
