import { z } from "zod";
import { FAILURE_KINDS } from "../quota/account.ts";
import { WINDOWS } from "../quota/gauge.ts";
import { ACCOUNT_STATUSES } from "../quota/reading.ts";
import { Instant, Nothing, type OperationTable } from "./operation.ts";

const GaugeWindow = z.enum([...WINDOWS, "other"]);

const Unit = z
  .string()
  .describe('An ISO currency code, "credits" or "requests". Amounts are in whole units.');

const GaugeValue = z.object({
  window: GaugeWindow,
  pool: z.string().nullable().describe("The model group; null for the whole account."),
  label: z.string(),
  usedPercent: z.number(),
  resetsAt: Instant.nullable(),
  length: z.number().optional().describe("In milliseconds, for a window of an unusual length."),
  allowance: z
    .object({ unit: Unit, used: z.number(), limit: z.number() })
    .optional()
    .describe("What the gauge counts, where the provider says."),
});

export const GaugeEvidence = GaugeValue.extend({
  accountId: z.string(),
  readAt: Instant,
  refusal: z.string().optional().describe("Set where a refusal counts as a full gauge."),
});

const GaugeUsage = GaugeValue.extend({
  startsAt: Instant.nullable(),
  pacePercent: z.number().nullable().describe("Where even spending would be by now."),
  forecast: z
    .object({ runsOutAt: Instant.nullable(), percentAtReset: z.number(), text: z.string() })
    .nullable(),
  thresholds: z.array(z.object({ ruleId: z.string(), title: z.string(), percent: z.number() })),
});

const AccountUsage = z.object({
  id: z.string(),
  provider: z.string(),
  providerName: z.string(),
  label: z.string(),
  email: z.string().nullable(),
  plan: z.string().nullable(),
  status: z.enum(ACCOUNT_STATUSES),
  readAt: Instant.nullable(),
  scanning: z.boolean(),
  failure: z.object({ kind: z.enum(FAILURE_KINDS), message: z.string() }).nullable(),
  isPartial: z.boolean().describe("Only part of the reply was read, so a gauge may be missing."),
  backOffUntil: Instant.nullable(),
  refusal: z.string().nullable(),
  overage: z
    .object({
      unit: Unit,
      spent: z.number().nullable(),
      limit: z.number().nullable(),
      balance: z.number().nullable(),
      text: z.string(),
    })
    .nullable(),
  mayBill: z.boolean().describe("Paid use is on, and no gauge shows where it would begin."),
  note: z.string().nullable().describe("What the gauges leave unknown."),
  gauges: z.array(GaugeUsage),
});

const Overview = z.object({ accounts: z.array(AccountUsage) });

export const Point = z.object({ at: Instant, usedPercent: z.number().nullable() });

export type GaugeEvidence = z.output<typeof GaugeEvidence>;
export type GaugeUsage = z.output<typeof GaugeUsage>;
export type AccountUsage = z.output<typeof AccountUsage>;
export type Point = z.output<typeof Point>;

export const usageOperations = {
  usage_overview: {
    summary:
      "Each account's gauges, in percent used, with their resets and forecasts. A gauge's pool is its model group, or null for the whole account.",
    input: Nothing,
    output: Overview,
    effect: "read",
    callers: ["window", "cli", "mcp", "phone"],
  },
  usage_refresh: {
    summary: "Read the gauges now, unless the provider told us to back off.",
    input: z.strictObject({
      accountId: z.string().optional(),
      onlyIfOld: z.boolean().default(false),
    }),
    output: Overview,
    effect: "write",
    callers: ["window", "cli", "phone"],
  },
  usage_history: {
    summary: "One gauge since an instant. A null percent is a gap with no reading.",
    input: z.strictObject({
      accountId: z.string(),
      window: GaugeWindow,
      pool: z.string().nullable(),
      since: Instant,
    }),
    output: z.object({ points: z.array(Point) }),
    effect: "read",
    callers: ["window", "phone"],
  },
} as const satisfies OperationTable;
