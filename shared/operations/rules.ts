import { z } from "zod";
import { Label } from "../rules/fields.ts";
import { ActionPatch, ConditionPatch } from "../rules/patch.ts";
import { MAX_RULES, Rule, RuleId } from "../rules/rule.ts";
import { ProviderListing } from "./accounts.ts";
import { Instant, Nothing, type OperationTable } from "./operation.ts";
import { GaugeEvidence, Point } from "./usage.ts";

const RuleStatus = z.object({
  state: z
    .enum(["firing", "partial", "stuck", "broken", "idle", "no-reading", "disabled", "paused"])
    .describe(
      "partial: it acts, but not on a plain launch. stuck: it is met, and cannot act. broken: what it names is gone.",
    ),
  text: z.string().describe('"Firing now, 99%", "Will not fire, 42%" or "No reading yet".'),
  detail: z.string().nullable().describe("Which gauge of which account that is."),
  reason: z.string().nullable().describe("Why a rule that is met does not act on a plain launch."),
  gauge: GaugeEvidence.nullable(),
});

const Warning = z.object({
  kind: z.enum(["hidden", "target", "source-settings", "trigger-blocked", "system"]),
  message: z.string(),
});

export const RuleListing = Rule.extend({
  position: z.int(),
  title: z.string(),
  sentence: z.string(),
  status: RuleStatus,
  isInForce: z.boolean().describe("It is on, and all that it names is there."),
  warnings: z.array(Warning),
});

export type RuleStatus = z.output<typeof RuleStatus>;
export type RuleWarning = z.output<typeof Warning>;
export type RuleListing = z.output<typeof RuleListing>;

const Position = z.int().min(1).describe("Its priority: 1 is first.");
const Saved = z.object({ rule: RuleListing });

export const ruleOperations = {
  quota_rules_list: {
    summary:
      "The quota rules, first to last, with their sentences, and each provider's valid account ids, group ids and models. Read this before writing a rule.",
    input: Nothing,
    output: z.object({ rules: z.array(RuleListing), providers: z.array(ProviderListing) }),
    effect: "read",
    callers: ["window", "cli", "mcp", "phone"],
  },
  quota_rules_save: {
    summary:
      "Create a quota rule or, given ruleId, change only the fields passed, inside condition and action too. A new rule needs condition.provider, condition.percent and action.kind, and goes last. The first rule that applies to a launch wins.",
    input: z.strictObject({
      ruleId: RuleId.optional().describe("The rule to change. Leave it out to create one."),
      name: Label.optional(),
      enabled: z.boolean().optional(),
      condition: ConditionPatch.optional().describe("The gauge to watch, and its threshold."),
      action: ActionPatch.optional().describe(
        "By kind. block-launch refuses a launch. reroute-account starts it on accountId or, with none, on the account that pick chooses. adjust-launch changes its provider, model or effort, or follows modelMap (null removes the table). run-trigger runs triggerId of projectId. switch-running moves running agents in the same way or, with provider, hands their conversations to that other CLI (and company). The first three take scope and launchModels.",
      ),
      position: Position.optional(),
    }),
    output: Saved,
    effect: "write",
    callers: ["window", "cli", "mcp", "phone"],
  },
  quota_rules_put: {
    summary: "Store a whole rule, in place of the one with its id if there is one.",
    input: z.strictObject({
      rule: z.unknown(),
      position: Position.optional(),
      basedOn: Rule.nullish().describe(
        "The rule as it was when the edit began, or null for a new one. If it has changed since, this is a conflict.",
      ),
    }),
    output: Saved,
    effect: "write",
    callers: ["window", "cli", "phone"],
  },
  quota_rules_delete: {
    summary: "Remove one quota rule. Those below it move up in priority.",
    input: z.strictObject({ ruleId: RuleId }),
    output: z.object({ remaining: z.int(), deleted: Rule, position: z.int() }),
    effect: "destructive",
    callers: ["window", "cli", "mcp", "phone"],
  },
  quota_rules_replace: {
    summary: "Replace every rule, all or nothing.",
    input: z.strictObject({
      rules: z.array(z.unknown()).max(MAX_RULES, `holds more than ${MAX_RULES} rules`),
    }),
    output: z.object({ rules: z.array(Rule) }),
    effect: "destructive",
    callers: ["cli"],
  },
  quota_rule_preview: {
    summary: "What an unsaved rule lacks, and what it would do right now.",
    input: z.strictObject({ rule: z.unknown() }),
    output: z.object({
      problems: z.array(z.object({ field: z.string(), message: z.string() })),
      status: RuleStatus.nullable(),
      warnings: z.array(Warning),
    }),
    effect: "read",
    callers: ["window", "phone"],
  },
  quota_rule_replay: {
    summary: "When an unsaved rule would have acted in the last days, from the stored history.",
    input: z.strictObject({ rule: z.unknown(), days: z.int().min(1).max(90).default(7) }),
    output: z.object({
      from: Instant,
      to: Instant,
      points: z.array(Point).describe("The fullest watched gauge."),
      spans: z.array(z.object({ from: Instant, to: Instant })),
      text: z.string().describe('"Would have acted twice, for 3 h 10".'),
    }),
    effect: "read",
    callers: ["window", "cli", "phone"],
  },
} as const satisfies OperationTable;
