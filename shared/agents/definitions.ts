import { z } from "zod";
import { Effort, Label, ModelId } from "../rules/fields.ts";
import { AGENT_DEFAULTS, SCHEDULE_DEFAULTS, TRIGGER_DEFAULTS } from "./defaults.ts";
import { MAX_TEAM_SIZE, PERMISSIONS } from "./vocabulary.ts";

const MAX_BRIEF = 100_000;

const Id = z.string().min(1, "must not be empty");
const Name = Label.min(1, "must not be empty").max(80, "must be at most 80 characters");

export const Brief = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(MAX_BRIEF, `must be at most ${MAX_BRIEF} characters`)
  .refine((text) => !text.includes("\0"), "must be text");

export const Project = z.strictObject({ id: Id, name: Name, folder: z.string().trim().min(1) });

const inProject = { id: Id, projectId: Id, name: Name };

export const SavedAgent = z.strictObject({
  ...inProject,
  provider: Id,
  accountId: Id.nullable()
    .default(AGENT_DEFAULTS.accountId)
    .describe("A pin, which stands above every rule."),
  model: ModelId.nullable().default(AGENT_DEFAULTS.model),
  effort: Effort.nullable().default(AGENT_DEFAULTS.effort),
  permission: z
    .enum(PERMISSIONS)
    .nullable()
    .default(AGENT_DEFAULTS.permission)
    .describe("Null: the CLI's own settings in a terminal, and read-only when unattended."),
});

export const Team = z.strictObject({
  ...inProject,
  agentIds: z
    .array(Id)
    .min(1, "must name at least one agent")
    .max(MAX_TEAM_SIZE, `must name at most ${MAX_TEAM_SIZE} agents`),
});

export const Schedule = z.strictObject({
  cron: z.string().trim().min(1, "must not be empty").max(200),
  // Kept with the schedule, so that two hosts in different zones agree on when it is due.
  timeZone: z.string(),
  catchUp: z.boolean().default(SCHEDULE_DEFAULTS.catchUp).describe("Make up a missed time, once."),
});

export const Assignee = z.strictObject({ kind: z.enum(["agent", "team"]), id: Id });

const TIME_LIMIT_RANGE = "must be from 1 second to 24 hours";

export const RunOptions = z.strictObject({
  waitForReset: z.boolean().default(TRIGGER_DEFAULTS.waitForReset),
  allowApiKey: z.boolean().default(TRIGGER_DEFAULTS.allowApiKey),
  timeLimitMinutes: z
    .number(TIME_LIMIT_RANGE)
    .min(1 / 60, TIME_LIMIT_RANGE)
    .max(24 * 60, TIME_LIMIT_RANGE)
    .default(TRIGGER_DEFAULTS.timeLimitMinutes)
    .describe("For each agent."),
});

export const Trigger = z.strictObject({
  ...inProject,
  brief: Brief,
  assignee: Assignee,
  enabled: z.boolean().default(TRIGGER_DEFAULTS.enabled).describe("Off: it starts only by hand."),
  schedule: Schedule.nullable().default(TRIGGER_DEFAULTS.schedule),
  webhook: z.boolean().default(TRIGGER_DEFAULTS.webhook),
  ...RunOptions.shape,
});

export type Project = z.output<typeof Project>;
export type SavedAgent = z.output<typeof SavedAgent>;
export type Team = z.output<typeof Team>;
export type Schedule = z.output<typeof Schedule>;
export type Assignee = z.output<typeof Assignee>;
export type RunOptions = z.output<typeof RunOptions>;
export type Trigger = z.output<typeof Trigger>;
