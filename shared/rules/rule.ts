import { z } from "zod";
import { WINDOWS } from "../quota/gauge.ts";
import {
  ACTION_DEFAULTS,
  CONDITION_DEFAULTS,
  MODEL_ROW_DEFAULTS,
  RULE_DEFAULTS,
  THRESHOLD_DEFAULTS,
} from "./defaults.ts";
import { Effort, Id, Label, ModelId, Percent } from "./fields.ts";
import { COMPARATORS, NEAR_RESET_MINUTES, PICKS, SCOPES } from "./vocabulary.ts";

export const MAX_RULES = 500;

export const RuleId = z
  .string()
  .regex(/^[\w.:-]{1,64}$/, "must be 1 to 64 letters, digits or . : _ -");

export const Threshold = z.strictObject({
  window: z.enum(["any", ...WINDOWS]).default(THRESHOLD_DEFAULTS.window),
  comparator: z.enum(COMPARATORS).default(THRESHOLD_DEFAULTS.comparator),
  percent: Percent.describe("Percent used."),
});

export const Condition = z.strictObject({
  provider: Id.describe("The provider to watch."),
  accountId: Id.nullable()
    .default(CONDITION_DEFAULTS.accountId)
    .describe("Null: the most constrained account."),
  pool: Id.nullable().default(CONDITION_DEFAULTS.pool).describe("A model group. Null: all groups."),
  ...Threshold.shape,
  withinMinutesOfReset: z
    .literal(NEAR_RESET_MINUTES)
    .nullable()
    .default(CONDITION_DEFAULTS.withinMinutesOfReset),
  second: Threshold.nullable()
    .default(CONDITION_DEFAULTS.second)
    .describe("Must also hold, on the same account."),
});

const ModelRow = z.strictObject({
  source: Id.describe("A model family of the watched provider."),
  targetModel: ModelId.nullable().default(MODEL_ROW_DEFAULTS.targetModel),
  targetEffort: Effort.nullable().default(MODEL_ROW_DEFAULTS.targetEffort),
});

const {
  "block-launch": block,
  "reroute-account": reroute,
  "adjust-launch": adjust,
} = ACTION_DEFAULTS;

const launchFields = {
  scope: z.enum(SCOPES).default(block.scope).describe("Which launches, by origin."),
  launchModels: z
    .enum(["pool", "all"])
    .default(block.launchModels)
    .describe("pool: only models that draw on the gauge that met the threshold."),
};
const targetAccount = Id.nullable()
  .default(reroute.accountId)
  .describe("Null: the account that `pick` chooses.");
const pick = z
  .enum(PICKS)
  .default(reroute.pick)
  .describe("resets-soonest spends the quota that is about to expire first.");
const allowPaid = z
  .boolean()
  .default(reroute.allowPaid)
  .describe("Allow a target that bills by use.");

const changeFields = {
  provider: Id.nullable().default(adjust.provider).describe("Null: stay on the watched provider."),
  model: ModelId.nullable().default(adjust.model),
  effort: Effort.nullable().default(adjust.effort),
  modelMap: z
    .array(ModelRow)
    .max(50)
    .nullable()
    .default(adjust.modelMap)
    .describe("Targets by source family. A row with no target stays where it is."),
  acceptTargetSettings: z
    .boolean()
    .default(adjust.acceptTargetSettings)
    .describe(
      "Cross to another CLI although it cannot enforce some saved restrictions. The rule's warning names them. Set it only when the user agrees.",
    ),
};

export const Action = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("block-launch"), ...launchFields }),
  z.strictObject({
    kind: z.literal("reroute-account"),
    accountId: targetAccount,
    pick,
    ...launchFields,
    allowPaid,
  }),
  z.strictObject({
    kind: z.literal("adjust-launch"),
    ...changeFields,
    ...launchFields,
    allowPaid,
  }),
  z.strictObject({ kind: z.literal("run-trigger"), projectId: Id, triggerId: Id }),
  z.strictObject({
    kind: z.literal("switch-running"),
    accountId: targetAccount,
    pick,
    ...changeFields,
    allowPaid,
  }),
]);

/** A rule as people write it. A rule with no name goes by a title made from what it does. */
export const RuleInput = z.strictObject({
  id: RuleId.optional(),
  name: Label.nullish().transform((name) => name ?? RULE_DEFAULTS.name),
  enabled: z.boolean().default(RULE_DEFAULTS.enabled),
  condition: Condition,
  action: Action,
});

export const Rule = RuleInput.extend({ id: RuleId, name: Label });

export type RuleInput = z.input<typeof RuleInput>;
export type Rule = z.output<typeof Rule>;
export type Threshold = z.output<typeof Threshold>;
export type Condition = z.output<typeof Condition>;
export type Action = z.output<typeof Action>;
export type ModelRow = z.output<typeof ModelRow>;
export type ActionOf<Kind extends Action["kind"]> = Extract<Action, { kind: Kind }>;
export type LaunchAction = ActionOf<"block-launch" | "reroute-account" | "adjust-launch">;
export type LaunchRule = Rule & { action: LaunchAction };
