import { z } from "zod";
import { fullest, windowOfLength } from "#shared/quota/gauge.ts";
import type { LimitHit } from "#shared/rules/move.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import type { AgentState } from "../conversations.ts";
import { tailRows } from "../row-tail.ts";

const Window = z
  .object({ used_percent: z.number(), window_minutes: z.number(), resets_at: z.number() })
  .nullish()
  .catch(null);

const RateLimits = z.object({ primary: Window, secondary: Window });

const Row = z.object({
  timestamp: z.string(),
  type: z.string(),
  payload: z.object({
    type: z.string().optional(),
    rate_limits: RateLimits.nullish(),
    error: z.object({ codex_error_info: z.unknown().optional() }).nullish(),
  }),
});

/** What a rollout says about the process that is writing it. */
export function followRollout(file: string, startedAt: number): () => AgentState {
  const newRows = tailRows(file, Row);
  const run: AgentState = { isBusy: false, promptedAt: 0, outcome: null };
  let limits: z.infer<typeof RateLimits> | null = null;

  return () => {
    for (const { timestamp, type, payload } of newRows()) {
      const at = Date.parse(timestamp);
      if (at < startedAt) continue;

      limits = payload.rate_limits ?? limits;
      if (type === "token_usage_record") run.outcome = { kind: "answered" };
      if (payload.type === "task_started") {
        Object.assign(run, { isBusy: true, promptedAt: at, outcome: null });
      }
      if (payload.type === "turn_aborted") run.isBusy = false;
      if (payload.type === "task_complete") {
        run.isBusy = false;
        run.outcome =
          payload.error?.codex_error_info === "usage_limit_exceeded"
            ? { kind: "limit", at, ...spentWindow(limits) }
            : { kind: payload.error ? "failed" : "answered" };
      }
    }
    return run;
  };
}

function spentWindow(limits: z.infer<typeof RateLimits> | null): Omit<LimitHit, "at"> {
  const windows = [limits?.primary, limits?.secondary].flatMap((window) =>
    window && window.used_percent >= 100 ? { ...window, usedPercent: window.used_percent } : [],
  );
  const spent = fullest(windows);
  return spent
    ? { window: windowOfLength(spent.window_minutes * MINUTE), resetsAt: spent.resets_at * SECOND }
    : { window: null, resetsAt: null };
}
