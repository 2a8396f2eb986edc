import { z } from "zod";
import type { Turns } from "../conversations.ts";
import { tailRows } from "../row-tail.ts";
import { Failure, limitIn } from "./limits.ts";

const Row = z.object({
  type: z.string(),
  timestamp: z.string(),
  /** Set on a subagent's rows. */
  agentId: z.string().optional(),
  data: z.looseObject({
    newModel: z.string().optional().catch(undefined),
    reasoningEffort: z.string().nullish().catch(null),
    newMode: z.string().optional().catch(undefined),
  }),
});

/** What a conversation's log says about the process that is writing it. */
export interface RunSoFar extends Turns {
  model: string | null;
  effort: string | null;
  /** Set once the user has switched between planning, autopilot and neither. */
  mode: string | null;
  /** Set once the user has switched all permissions on or off. */
  allowsAll: boolean | null;
}

export function followSession(log: string, startedAt: number): () => RunSoFar {
  const newRows = tailRows(log, Row);
  const run: RunSoFar = {
    isBusy: false,
    promptedAt: 0,
    outcome: null,
    turnsBegun: 0,
    model: null,
    effort: null,
    mode: null,
    allowsAll: null,
  };

  return () => {
    for (const { type, timestamp, agentId, data } of newRows()) {
      if (agentId) continue;
      // A resumed conversation keeps these.
      if (type === "session.mode_changed") run.mode = data.newMode ?? null;
      if (type === "session.model_change")
        Object.assign(run, { model: data.newModel ?? null, effort: data.reasoningEffort ?? null });

      const at = Date.parse(timestamp);
      if (at >= startedAt) Object.assign(run, changeBy(type, data, at, run));
    }
    return run;
  };
}

function changeBy(
  type: string,
  data: Record<string, unknown>,
  at: number,
  { turnsBegun }: RunSoFar,
): Partial<RunSoFar> {
  switch (type) {
    case "user.message":
      return { isBusy: true, promptedAt: at, outcome: null, turnsBegun: turnsBegun + 1 };
    case "assistant.turn_start":
      return { isBusy: true };
    case "assistant.message":
      return { outcome: { kind: "answered" } };
    case "assistant.turn_end":
    case "abort":
      return { isBusy: false };
    case "session.error": {
      const hit = limitIn(Failure.parse(data), at);
      return { isBusy: false, outcome: hit ? { kind: "limit", ...hit } : { kind: "failed" } };
    }
    case "session.permissions_changed":
      // The CLI writes the first, and its schema has the second.
      return { allowsAll: data.allowAllPermissionMode === "on" || data.mode === "allow-all" };
    default:
      return {};
  }
}
