import { z } from "zod";
import { Effort, ModelId } from "../rules/fields.ts";
import { ORIGINS } from "../rules/vocabulary.ts";
import { Instant, Nothing, type OperationTable } from "./operation.ts";
import { GaugeEvidence } from "./usage.ts";

export const TraceLine = z.object({
  ruleId: z.string(),
  title: z.string(),
  kind: z.string(),
  text: z.string(),
  gauge: GaugeEvidence.nullable(),
});

const Place = z.object({
  provider: z.string(),
  accountId: z.string().nullable(),
  model: z.string().nullable(),
  effort: z.string().nullable(),
});

const DecisionReport = Place.extend({
  outcome: z.enum(["unchanged", "changed", "blocked"]),
  summary: z.string(),
  ruleIds: z.array(z.string()).describe("The rules that acted, in order."),
  retryAt: Instant.nullable().describe("For a block: when its gauge resets."),
  trace: z.array(TraceLine),
});

const Controls = z.object({
  override: Place.extend({
    everyProvider: z.boolean(),
    until: Instant.nullable(),
    text: z.string(),
    problem: z.string().nullable().describe("Why it steers no launch."),
  }).nullable(),
  pausedUntil: Instant.nullable(),
});

const Landing = DecisionReport.omit({ trace: true }).extend({
  command: z.string(),
  where: z.string().describe("The account, and any model, in words."),
});

export type Landing = z.output<typeof Landing>;
export type TraceLine = z.output<typeof TraceLine>;
export type DecisionReport = z.output<typeof DecisionReport>;
export type LaunchControls = z.output<typeof Controls>;

const Minutes = z
  .number()
  .positive()
  .max(30 * 24 * 60, "must be at most 30 days");

export const launchOperations = {
  launch_explain: {
    summary:
      "What the quota rules would do with a command, and each rule's verdict. Starts nothing.",
    input: z.strictObject({
      command: z.array(z.string()).min(1).describe('The words, as in ["claude", "-p", "hello"].'),
      origin: z.enum(ORIGINS).default("manual"),
      accountId: z.string().optional().describe("Pins the launch to this account."),
      noRules: z.boolean().default(false),
      terminal: z
        .strictObject({ stdin: z.boolean(), stdout: z.boolean() })
        .default({ stdin: true, stdout: true })
        .describe("Which of the agent's streams would be a terminal."),
    }),
    output: DecisionReport.extend({ command: z.array(z.string()).nullable() }),
    effect: "read",
    callers: ["cli", "mcp"],
  },
  launch_landings: {
    summary: "Where each CLI's bare command would start now.",
    input: Nothing,
    output: z.object({ landings: z.array(Landing) }),
    effect: "read",
    callers: ["window"],
  },
  launch_controls: {
    summary: "The temporary launch override and the pause, while they last.",
    input: Nothing,
    output: Controls,
    effect: "read",
    callers: ["window", "cli", "phone"],
  },
  launch_override_set: {
    summary: "For a while, start new launches on this provider, account, model or effort.",
    input: z.strictObject({
      provider: z.string(),
      accountId: z.string().nullable().default(null),
      model: ModelId.nullable().default(null),
      effort: Effort.nullable().default(null),
      everyProvider: z.boolean().default(true).describe("Send other CLIs' launches here too."),
      lasts: z.union([
        z.strictObject({ minutes: Minutes }),
        z.strictObject({ until: Instant }),
        z.enum(["until-reset", "until-off"]),
      ]),
    }),
    output: Controls,
    effect: "write",
    callers: ["window", "cli", "phone"],
  },
  launch_override_clear: {
    summary: "End the temporary launch override.",
    input: Nothing,
    output: Controls,
    effect: "write",
    callers: ["window", "cli", "phone"],
  },
  quota_rules_pause: {
    summary: "Pause every rule for some minutes or, given null, resume them.",
    input: z.strictObject({ minutes: Minutes.nullable() }),
    output: Controls,
    effect: "write",
    callers: ["window", "cli", "phone"],
  },
} as const satisfies OperationTable;
