import type { Input } from "#shared/operations/table.ts";

export const ENDPOINT = "endpoint";

export interface TargetDraft {
  /** An account's id, `ENDPOINT`, or null before one is chosen. */
  place: string | null;
  url: string;
  keyEnv: string;
  model: string;
  budget: string | null;
}

export interface Draft {
  file: string;
  job: string;
  key: string;
  prompt: string;
  out: string;
  expect: string;
  perItem: number | null;
  keep: number | null;
  concurrency: number | null;
  target: TargetDraft;
  deadline: boolean;
  reroute: TargetDraft;
}

const NO_TARGET: TargetDraft = { place: null, url: "", keyEnv: "", model: "", budget: null };

export const BLANK: Draft = {
  file: "",
  job: "",
  key: "",
  prompt: "",
  out: "",
  expect: "",
  perItem: null,
  keep: null,
  concurrency: null,
  target: NO_TARGET,
  deadline: false,
  reroute: NO_TARGET,
};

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

export function toSpec(draft: Draft): Input<"batch_start"> {
  const { job, out } = defaultsOf(draft);
  return {
    job,
    file: draft.file.trim(),
    key: given(draft.key),
    prompt: draft.prompt,
    out: given(draft.out) ?? out,
    expect: given(draft.expect),
    perItem: draft.perItem ?? undefined,
    keep: draft.target.place === ENDPOINT ? undefined : (draft.keep ?? undefined),
    concurrency: draft.concurrency ?? undefined,
    target: toTarget(draft.target),
    deadline: draft.deadline,
    reroute: draft.deadline && draft.reroute.place ? toTarget(draft.reroute) : undefined,
  };
}

function toTarget({
  place,
  url,
  keyEnv,
  model,
  budget,
}: TargetDraft): Input<"batch_start">["target"] {
  const where =
    place === ENDPOINT
      ? { endpoint: url.trim(), keyEnv: given(keyEnv) }
      : { account: place ?? undefined };
  return { ...where, model: given(model), budget: budget ?? undefined };
}

function given(text: string): string | undefined {
  return text.trim() || undefined;
}
