import { z } from "zod";
import { QUOTE_MEANINGS, TOOL_ACCESS } from "../admission/answer.ts";
import { BATCH_DEFAULTS } from "../admission/batch-defaults.ts";
import { columnsIn } from "../admission/template.ts";
import { ERROR_CODES } from "./errors.ts";
import { AttemptTokens, Keep, LedgerEntry, Name, Replay, Safety, Split, Unit } from "./ledger.ts";
import { Instant, Nothing, type OperationTable } from "./operation.ts";

const ITEM_FORMATS = ["csv", "tsv", "xlsx", "json", "jsonl", "lines"] as const;
export type ItemFormat = (typeof ITEM_FORMATS)[number];

const Text = z.string().min(1, "is empty");
/** It goes on a command line, where it must not pass for a flag. */
const Word = z.string().regex(/^[^\s-]\S*$/, "must be one word");

const Endpoint = z
  .url({ protocol: /^https?$/, error: "must be an http or https address", abort: true })
  .refine(
    (url) => !/^https?:\/\/[^/]*@|[?&](api[-_]?)?key=/i.test(url),
    "must not hold a key: name a variable for it",
  );

const Target = z
  .strictObject({
    provider: Text.optional(),
    account: Text.optional(),
    endpoint: Endpoint.optional(),
    keyEnv: z
      .string()
      .regex(/^[A-Z_][A-Z\d_]*$/, "must be the name of a variable, in capitals, not the key itself")
      .optional(),
    model: Word.optional(),
    effort: Word.optional(),
    acceptModel: Text.optional().describe("Another name under which an endpoint's model answers."),
    budget: Text.optional(),
  })
  .superRefine(({ provider, account, endpoint, model, keyEnv }, context) => {
    if (!endpoint === !(provider ?? account))
      context.addIssue("needs either a provider or an endpoint");
    else if (endpoint && !model)
      context.addIssue({ code: "custom", path: ["model"], message: "is required for an endpoint" });
    else if (keyEnv && !endpoint)
      context.addIssue("takes a key variable only if it is an endpoint");
  });
export type Target = z.output<typeof Target>;

export const BatchSpec = z.strictObject({
  job: Name,
  file: Text,
  format: z.enum(ITEM_FORMATS).optional(),
  encoding: Text.optional().describe("Of a text file with no byte-order mark. UTF-8 by default."),
  sheet: Text.optional(),
  quotes: z
    .enum(QUOTE_MEANINGS)
    .optional()
    .describe("Whether quotes in a table wrap its cells, or are text like any other."),
  key: Text.optional(),
  prompt: Text.refine(
    (prompt) => columnsIn(prompt).length > 0,
    "must name a column, as in {{text}}",
  ),
  out: Text,
  cwd: Text.optional().describe(
    "Where tools and the validating command run. By default, beside the file.",
  ),
  limit: z.int().positive().optional(),

  target: Target,
  reroute: Target.optional(),
  deadline: z.boolean().default(BATCH_DEFAULTS.deadline),
  runWhatFits: z
    .boolean()
    .default(BATCH_DEFAULTS.runWhatFits)
    .describe("Use what is left of a budget's window, where the batch would wait for a fresh one."),

  perItem: AttemptTokens.optional(),
  safety: Safety.default(BATCH_DEFAULTS.safety),
  replay: Replay.optional(),
  keep: Keep.default(BATCH_DEFAULTS.keep),

  expect: Text.optional(),
  schema: Text.optional(),
  validate: Text.optional(),

  concurrency: z.int().min(1).max(64).default(BATCH_DEFAULTS.concurrency),
  retries: z.int().min(0).max(10).default(BATCH_DEFAULTS.retries),
  timeoutMinutes: z
    .number()
    .positive()
    .max(24 * 60)
    .default(BATCH_DEFAULTS.timeoutMinutes),
  maxTokens: z.int().positive().optional(),
  tools: z.enum(TOOL_ACCESS).default(BATCH_DEFAULTS.tools),
  allowApiKey: z.boolean().default(BATCH_DEFAULTS.allowApiKey),
  allowOverage: z.boolean().default(BATCH_DEFAULTS.allowOverage),
});
export type BatchSpec = z.output<typeof BatchSpec>;

const Place = z.object({
  name: z.string(),
  rule: z
    .string()
    .nullable()
    .describe("What sent it there, if that is not where it was meant to run."),
});

// A stored plan may be from a version that had none of the optional fields.
const BatchPlan = Split.extend({
  summary: z.string(),
  isPilot: z.boolean().describe("The cost is not known yet: `itemsNow` are run to measure it."),
  canRunWhatFits: z
    .boolean()
    .optional()
    .describe("It waits, or may after its pilot, although some items fit in this window."),
  rate: z.string().nullish().describe("The budget's limit for a minute, in words."),
  place: Place.optional(),
  basis: z
    .object({
      against: z.string().describe("The budget, or the tightest gauge."),
      unit: Unit,
      perItem: z.number(),
      replay: z.number(),
      isMeasured: z.boolean(),
      isEstimate: z.boolean().optional().describe("The target does not count its tokens."),
      keep: z.number().optional(),
      ceiling: z.number().describe("What the job may still spend in this window."),
    })
    .nullable()
    .describe("Null when no budget or gauge limits the batch."),
});
export type BatchPlan = z.output<typeof BatchPlan>;

export type RunNews =
  | { kind: "started" }
  | { kind: "plan"; plan: BatchPlan; isReroute: boolean }
  | { kind: "note"; text: string };

const BatchState = z.enum([
  "queued",
  "running",
  "deferred",
  "paused",
  "cancelled",
  /** Its process died. */
  "interrupted",
  /** By a failure that all items would meet. */
  "stopped",
  /** Every item was tried, and some failed. */
  "failed",
  "done",
]);
export type BatchState = z.output<typeof BatchState>;

const Counts = z.object({
  total: z.int(),
  done: z.int(),
  failed: z.int(),
  pending: z.int(),
  skipped: z.int().describe("Left out by a limit."),
});
type Counts = z.output<typeof Counts>;

const Notices = z
  .array(z.string())
  .describe("Rows that are left out, and changes to the results file.");

const BatchReport = z.object({
  job: z.string(),
  state: BatchState,
  note: z.string().nullable().describe("Why it waits, or why it stopped."),
  resumeAt: Instant.nullable(),
  updatedAt: Instant,
  target: z.string(),
  ranOn: z.array(Place).describe("Every place that it has sent items to."),
  notices: Notices,
  file: z.string(),
  out: z.string(),
  items: Counts.extend({ rerouted: z.int().describe("Of those that are done.") }),
  plan: BatchPlan.nullable(),
  tokens: z.number().describe("Spent by the latest run."),
  totalTokens: z.number().describe("Spent by all its runs."),
  estimatedTokens: z.number().describe("The part of the total that no target counted."),
  plannedTokens: z.number().nullable(),
});
export type BatchReport = z.output<typeof BatchReport>;

export const ItemState = z.enum(["pending", "done", "failed", "skipped"]);
export type ItemState = z.output<typeof ItemState>;

const ItemReport = z.object({
  key: z.string(),
  row: z.int(),
  state: ItemState,
  note: z.string().nullable(),
  output: z.string().nullable().describe("Its first 300 characters."),
  model: z.string().nullable(),
  attempts: z.array(LedgerEntry),
});
export type ItemReport = z.output<typeof ItemReport>;

const Job = z.strictObject({ job: z.string() });
const Resumption = Job.extend({ runWhatFits: z.boolean().optional() });
const control = {
  input: Job,
  output: BatchReport,
  effect: "write",
  callers: ["window", "cli"],
} as const;

const runsHere = {
  output: z.object({
    batch: BatchReport,
    hasRun: z.boolean().describe("False when it was not due, or another process has it."),
    failure: z.enum(ERROR_CODES).nullable().describe("Of the error that stopped it."),
  }),
  effect: "write",
  callers: ["cli"],
} as const;

export const batchOperations = {
  batch_preview: {
    summary: "Check a batch's file, and give its plan. It spends and reserves nothing.",
    input: BatchSpec,
    output: z.object({ total: z.int(), alreadyDone: z.int(), plan: BatchPlan, notices: Notices }),
    effect: "read",
    callers: ["window", "cli"],
  },
  batch_start: {
    summary: "Queue a batch for the app to run.",
    input: BatchSpec,
    output: BatchReport,
    effect: "write",
    callers: ["window"],
  },
  batch_run: {
    summary: "Store a batch, and run it in this process as far as it goes now.",
    input: BatchSpec,
    ...runsHere,
  },
  batch_run_again: {
    summary: "Run a batch's unfinished and failed items in this process, at once.",
    input: Resumption,
    ...runsHere,
  },
  batch_run_if_due: {
    summary: "Run a batch in this process, if its wait is over.",
    input: Job,
    ...runsHere,
  },
  batch_interrupt: {
    summary: "Pause a batch that this process is running.",
    input: Job.extend({ giveUp: z.boolean().describe("Do not wait for the attempts in flight.") }),
    output: Nothing,
    effect: "write",
    callers: ["cli"],
  },
  batch_list: {
    summary: "Every batch, the newest first.",
    input: Nothing,
    output: z.object({ batches: z.array(BatchReport) }),
    effect: "read",
    callers: ["window", "cli"],
  },
  batch_status: {
    summary: "One batch, and a page of its items with their attempts.",
    input: Job.extend({
      state: ItemState.optional(),
      offset: z.int().nonnegative().default(0),
      limit: z.int().min(0).max(1000).default(20),
    }),
    output: z.object({ batch: BatchReport, items: z.array(ItemReport) }),
    effect: "read",
    callers: ["window", "cli"],
  },
  batch_item: {
    summary: "One item's whole prompt and answer.",
    input: Job.extend({ key: z.string() }),
    output: z.object({
      prompt: z.string(),
      output: z.string().nullable().describe("Also an answer that did not pass its checks."),
    }),
    effect: "read",
    callers: ["window"],
  },
  batch_spec: {
    summary: "A batch as it was asked for, to change it and start it again.",
    input: Job,
    output: z.object(BatchSpec.shape),
    effect: "read",
    callers: ["window"],
  },
  batch_pause: { summary: "Let the attempts in flight end, and start no more.", ...control },
  batch_resume: {
    summary: "Queue the unfinished and the failed items again.",
    ...control,
    input: Resumption,
  },
  batch_cancel: { summary: "End a batch now. Its results stay.", ...control },
  batch_remove: {
    summary:
      "Erase a batch, its prompts and its answers from the store. Its output file and ledger entries stay.",
    input: Job,
    output: Nothing,
    effect: "destructive",
    callers: ["window", "cli"],
  },
} as const satisfies OperationTable;
