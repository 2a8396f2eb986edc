import { z } from "zod";
import { TraceLine } from "./launches.ts";
import { Instant, type OperationTable } from "./operation.ts";

/** A launch decided, a rule fired, a usage alert, a running agent moved, or a setting changed. */
const Kind = z.enum(["launch", "firing", "alert", "move", "change"]);
const Outcome = z.enum(["unchanged", "changed", "blocked", "done", "failed"]);

const ActivityEntry = z.object({
  id: z.int(),
  at: Instant,
  kind: Kind,
  outcome: Outcome,
  summary: z.string(),
  provider: z.string().nullable(),
  accountId: z.string().nullable(),
  origin: z.string().nullable().describe("A launch's origin, or the caller that made a change."),
  ruleIds: z.array(z.string()),
  trace: z.array(TraceLine),
});

export type ActivityEntry = z.output<typeof ActivityEntry>;

export const activityOperations = {
  activity_list: {
    summary: "What was decided and why, newest first. Prompts are never recorded.",
    input: z.strictObject({
      kinds: z.array(Kind).optional(),
      outcomes: z.array(Outcome).optional(),
      provider: z.string().optional(),
      beforeId: z.int().optional(),
      limit: z.int().min(1).max(1000).default(50),
      withTraces: z.boolean().default(true).describe("False leaves each trace empty."),
    }),
    output: z.object({ entries: z.array(ActivityEntry) }),
    effect: "read",
    callers: ["window", "cli", "phone"],
  },
} as const satisfies OperationTable;
