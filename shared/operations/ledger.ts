import { z } from "zod";
import { BUDGET_UNITS, BudgetWindow } from "../admission/budget.ts";
import { DEFAULT_SAFETY, LEAVES, TOO_LARGE } from "../admission/plan.ts";
import { Instant, Nothing, type OperationTable } from "./operation.ts";

export const Name = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}_. -]{0,63}$/u,
    "must be up to 64 letters, digits, spaces, dots, dashes or underscores",
  );

const Tokens = z.int().nonnegative();
/** More than any one request, and little enough that no sum of them loses a digit. */
export const AttemptTokens = Tokens.max(1e12);
export const Safety = z.number().positive().max(1);
export const Replay = z.number().nonnegative().max(100);
export const Keep = z.number().nonnegative().lt(100);

export const Unit = z.enum([...BUDGET_UNITS, "percent"]);

export const AttemptStatus = z.enum(["ok", "retry", "failed"]);
export type AttemptStatus = z.output<typeof AttemptStatus>;

const BudgetName = Name.refine((name) => /\p{L}/u.test(name), "must have a letter in it");

const BudgetReport = z.object({
  name: z.string(),
  tokens: z.number().nullable().describe("Null, like each limit, when there is none."),
  requests: z.number().nullable(),
  tokensPerMinute: z.number().nullable(),
  requestsPerMinute: z.number().nullable(),
  window: BudgetWindow,
  spent: z.number().describe("In the current window."),
  reserved: z.number().describe("Set aside by running batches."),
  headroom: z.number().nullable().describe("In tokens. Negative when the budget is overspent."),
  requestsLeft: z.number().nullable(),
  resetsAt: Instant.nullable(),
});
export type BudgetReport = z.output<typeof BudgetReport>;

const Spend = z.object({
  ok: z.number(),
  retry: z.number(),
  failed: z.number(),
  inFlight: z.number().describe("Billed at an estimate, until the answer comes."),
  attempts: z.int(),
});
export type Spend = z.output<typeof Spend>;

export const LedgerEntry = z.object({
  id: z.int(),
  at: Instant,
  budget: z.string().nullable(),
  job: z.string(),
  key: z.string().nullable(),
  tokensIn: z.int(),
  tokensOut: z.int(),
  status: AttemptStatus,
  estimated: z.boolean(),
  isInFlight: z.boolean().describe("It counts as failed until its answer comes."),
  provider: z.string().nullable(),
  account: z.string().nullable(),
  model: z.string().nullable(),
  note: z.string().nullable(),
});
export type LedgerEntry = z.output<typeof LedgerEntry>;

export const Split = z.object({
  leaf: z
    .enum(LEAVES)
    .describe("A: run all now. B: run part now. C: wait. D: run part, reroute the rest."),
  itemsNow: z.int(),
  itemsLater: z.int().describe("These wait for the quota's next window."),
  itemsRerouted: z.int(),
  windows: z.int().optional().describe("For leaf C: how many windows the work takes."),
  perWindow: z.int().optional().describe("For leaf C: how many items a whole window pays for."),
});

export const ledgerOperations = {
  admission_plan: {
    summary:
      "Before a batch of model calls, ask whether it is affordable and how many items may run now. Plan against a token budget (`budget`), or a subscription's gauges (`account`). It spends and reserves nothing.",
    input: z.strictObject({
      items: z.int().nonnegative().describe("How many items the batch has."),
      budget: z
        .union([Tokens, z.string()])
        .optional()
        .describe("The name of a budget in the ledger, or an allowance of tokens for one window."),
      spent: Tokens.optional().describe(
        "Tokens spent in this window. Only with a number as `budget`.",
      ),
      perItem: z
        .number()
        .nonnegative()
        .max(1e15)
        .optional()
        .describe(
          "Tokens in and out for one item. Leave it out to use what `job` has cost so far.",
        ),
      account: z
        .string()
        .optional()
        .describe(
          'An account id such as "claude:default", to plan against its tightest gauge in place of a budget.',
        ),
      model: z
        .string()
        .optional()
        .describe("With `account`: the model, which decides the gauges that count."),
      percentPerItem: z
        .number()
        .min(1e-6)
        .max(100)
        .optional()
        .describe(
          "With `account`: the percent of a gauge that one item takes. Leave it out to use what `job` has cost there.",
        ),
      keep: Keep.default(0).describe("With `account`: the percent of each gauge to leave unused."),
      job: z
        .string()
        .optional()
        .describe("A job that has run before. Its measured cost and retry rate are used."),
      safety: Safety.default(DEFAULT_SAFETY).describe(
        "The share of the headroom that may be planned.",
      ),
      replay: Replay.optional().describe(
        "What retries add, as a share of an item's cost. Measured from `job`, else 0.15.",
      ),
      deadline: z.boolean().default(false).describe("The work cannot wait for the next window."),
      idempotent: z
        .boolean()
        .default(false)
        .describe("Every item has a key, so none can be done twice."),
      reroute: z
        .string()
        .min(1)
        .optional()
        .describe("A comparable target that could take the rest."),
    }),
    output: Split.partial().extend({
      error: z
        .literal(TOO_LARGE)
        .optional()
        .describe("In place of a leaf: not even one item fits in a whole window."),
      summary: z.string().describe("The plan in words."),
      unit: Unit.describe("Of the amounts below. Percent is an estimate."),
      perItem: z.number(),
      replay: z.number(),
      headroom: z.number(),
      ceiling: z.number().describe("The most that the batch may spend in this window."),
      resetsAt: Instant.nullable(),
    }),
    effect: "read",
    callers: ["window", "cli", "mcp"],
  },
  budgets_list: {
    summary: "The budgets, each with its spend and headroom in the current window.",
    input: Nothing,
    output: z.object({ budgets: z.array(BudgetReport) }),
    effect: "read",
    callers: ["window", "cli"],
  },
  budgets_set: {
    summary:
      "Make a budget, or change the one of that name. What is left out stays, and null lifts a limit.",
    input: z.strictObject({
      name: BudgetName,
      window: BudgetWindow.optional(),
      tokens: Tokens.nullish(),
      requests: z.int().nonnegative().nullish(),
      tokensPerMinute: z.int().positive().nullish(),
      requestsPerMinute: z.int().positive().nullish(),
    }),
    output: BudgetReport,
    effect: "write",
    callers: ["window", "cli"],
  },
  budgets_delete: {
    summary: "Remove a budget. Its entries stay in the ledger.",
    input: z.strictObject({ name: z.string() }),
    output: Nothing,
    effect: "destructive",
    callers: ["window", "cli"],
  },
  ledger_record: {
    summary: "Bill one attempt that was made outside Spillway.",
    input: z.strictObject({
      budget: z.string(),
      job: Name,
      tokensIn: AttemptTokens,
      tokensOut: AttemptTokens,
      status: AttemptStatus.default("ok"),
      key: z.string().max(1000).optional(),
    }),
    output: BudgetReport,
    effect: "write",
    callers: ["cli"],
  },
  ledger_import: {
    summary: "Add the entries of a JSON Lines file that the ledger does not have yet.",
    input: z.strictObject({ file: z.string().min(1), budget: z.string() }),
    output: z.object({
      added: z.int(),
      alreadyThere: z.int(),
      tornRow: z.int().nullable().describe("A last line that a crash cut short, and is left out."),
    }),
    effect: "write",
    callers: ["window", "cli"],
  },
  ledger_export: {
    summary: "One page of the ledger's entries as JSON Lines, in the order of recording.",
    input: z.strictObject({
      budget: z.string().optional(),
      job: z.string().optional(),
      after: z.int().default(0),
    }),
    output: z.object({
      text: z.string(),
      next: z.int().nullable().describe("The `after` of the next page. Null at the end."),
    }),
    effect: "read",
    callers: ["cli"],
  },
  ledger_save: {
    summary: "Write the ledger's entries to a JSON Lines file.",
    input: z.strictObject({ file: z.string().min(1), budget: z.string().optional() }),
    output: Nothing,
    effect: "write",
    callers: ["window"],
  },
  ledger_summary: {
    summary: "Tokens spent on each of the last days, by status, and the latest attempts.",
    input: z.strictObject({
      budget: z.string().optional(),
      days: z.int().min(1).max(366).default(14),
      limit: z.int().min(0).max(1000).default(20),
    }),
    output: z.object({
      total: Spend,
      days: z.array(Spend.extend({ start: Instant })),
      entries: z.array(LedgerEntry),
    }),
    effect: "read",
    callers: ["window", "cli"],
  },
} as const satisfies OperationTable;
