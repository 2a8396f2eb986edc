import { join } from "node:path";
import { z } from "zod";
import { SECOND } from "#shared/time.ts";
import type { Turns } from "../conversations.ts";
import { tailRows } from "../row-tail.ts";
import { AT_LIMIT } from "./limits.ts";

const Event = z.object({ ts: z.string(), type: z.string(), enabled: z.boolean().optional() });

/** Only this row says why a turn failed. */
const FailedTurn = z.object({
  timestamp: z.number(),
  params: z.object({
    update: z.object({
      sessionUpdate: z.literal("turn_completed"),
      stop_reason: z.string().refine((reason) => reason === "error" || reason === "rate_limit"),
      agent_result: z.string().catch(""),
    }),
  }),
});

/** What a conversation's folder says about the process that is writing it. */
export interface RunSoFar extends Turns {
  /** Set once the user has switched always-approve on or off. */
  approvesAll: boolean | null;
}

export function followSession(folder: string, startedAt: number): () => RunSoFar {
  const newEvents = tailRows(join(folder, "events.jsonl"), Event);
  const newFailures = tailRows(join(folder, "updates.jsonl"), FailedTurn);
  const run: RunSoFar = {
    isBusy: false,
    promptedAt: 0,
    outcome: null,
    turnsBegun: 0,
    approvesAll: null,
  };

  return () => {
    for (const { ts, type, enabled } of newEvents()) {
      const at = Date.parse(ts);
      if (!(at >= startedAt)) continue;
      if (type === "turn_started")
        Object.assign(run, {
          isBusy: true,
          promptedAt: at,
          outcome: null,
          turnsBegun: run.turnsBegun + 1,
        });
      if (type === "first_token") run.outcome ??= { kind: "answered" };
      if (type === "turn_ended") run.isBusy = false;
      if (type === "yolo_toggled") run.approvesAll = enabled ?? false;
    }
    for (const { timestamp, params } of newFailures()) {
      // These rows are stamped in whole seconds.
      if (run.promptedAt === 0 || (timestamp + 1) * SECOND <= run.promptedAt) continue;
      const at = Math.max(timestamp * SECOND, run.promptedAt);
      run.outcome = AT_LIMIT.test(params.update.agent_result)
        ? { kind: "limit", at, window: null, resetsAt: null }
        : { kind: "failed" };
    }
    return run;
  };
}
