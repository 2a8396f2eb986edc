import { z } from "zod";
import { SECOND } from "#shared/time.ts";
import type { AgentState, TurnOutcome } from "../conversations.ts";
import { tailRows } from "../row-tail.ts";

const Row = z.object({
  type: z.string(),
  timestamp: z.string().optional(),
  isSidechain: z.boolean().optional(),
  /** On a prompt, and in a row of its own that the CLI writes as it exits. */
  permissionMode: z.string().optional(),
  message: z.object({ content: z.unknown() }).optional(),
  perTurnEffort: z.string().nullish(),
  querySource: z.string().optional(),
  params: z.object({ model: z.string().optional() }).optional(),
  isApiErrorMessage: z.boolean().optional(),
  apiError: z.string().optional(),
  quotaLimits: z
    .object({ rateLimitType: z.string().optional(), resetsAt: z.number().optional() })
    .optional(),
});
type Row = z.infer<typeof Row>;

/** What a transcript says about the process that is writing it. */
export interface RunSoFar extends Omit<AgentState, "isBusy"> {
  permissionMode: string | null;
  effort: string | null;
  /** Set once `/model` has outdated the launch's own flag. */
  chosenModel: string | null;
}

export function followTranscript(file: string, startedAt: number): () => RunSoFar {
  const newRows = tailRows(file, Row);
  const run: RunSoFar = {
    promptedAt: 0,
    outcome: null,
    permissionMode: null,
    effort: null,
    chosenModel: null,
  };
  let hasChangedModel = false;

  return () => {
    for (const row of newRows().filter(({ isSidechain }) => !isSidechain)) {
      run.permissionMode = row.permissionMode ?? run.permissionMode;
      const at = Date.parse(row.timestamp ?? "");
      if (!(at >= startedAt)) continue;

      if (row.type === "user" && row.permissionMode) {
        run.promptedAt = at;
        run.outcome = null;
      }
      if (row.type === "assistant") {
        run.outcome = outcomeOf(row, at);
        run.effort = row.perTurnEffort ?? run.effort;
      }
      hasChangedModel ||= isModelCommand(row);
      if (hasChangedModel && row.querySource === "repl_main_thread") {
        run.chosenModel = row.params?.model ?? run.chosenModel;
      }
    }
    return run;
  };
}

function isModelCommand({ message }: Row): boolean {
  return typeof message?.content === "string" && message.content.includes("<command-name>/model<");
}

function outcomeOf({ isApiErrorMessage, apiError, quotaLimits }: Row, at: number): TurnOutcome {
  if (apiError !== "usage_limit_reached")
    return { kind: isApiErrorMessage ? "failed" : "answered" };

  const { rateLimitType: type = "", resetsAt } = quotaLimits ?? {};
  const weekly = type.startsWith("seven_day") ? "weekly" : null;
  return {
    kind: "limit",
    at,
    window: type === "five_hour" ? "session" : weekly,
    resetsAt: resetsAt ? resetsAt * SECOND : null,
  };
}
