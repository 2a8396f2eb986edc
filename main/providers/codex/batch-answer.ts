import { sumBy } from "es-toolkit";
import { z } from "zod";
import {
  type Answer,
  CUT_OFF,
  type Fault,
  faultOfStatus,
  isSameModel,
  otherModel,
  type Outcome,
} from "#shared/admission/answer.ts";
import { type Gauge, toldApart, windowLasting } from "#shared/quota/gauge.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import { parseJson } from "../replies.ts";

const Tokens = z.object({ input_tokens: z.int(), output_tokens: z.int() });
type Tokens = z.infer<typeof Tokens>;

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
  z.object({
    type: z.literal("item.completed"),
    item: z.object({
      type: z.string(),
      text: z.string().default(""),
      message: z.string().default(""),
    }),
  }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({ type: z.literal("turn.completed"), usage: Tokens }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

const Window = z
  .object({ used_percent: z.number(), window_minutes: z.number(), resets_at: z.number() })
  .nullish();

const RolloutRow = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("token_usage_record"),
    payload: z.object({ model: z.string(), usage: Tokens }),
  }),
  z.object({
    type: z.literal("event_msg"),
    payload: z.object({
      rate_limits: z.object({ limit_id: z.literal("codex"), primary: Window, secondary: Window }),
    }),
  }),
]);

const THROTTLED =
  /status:? 429|hit your (usage limit|spend cap)|rate limit|quota exceeded|out of credits/i;

/** What `codex exec --json` printed. */
export interface Turn {
  threadId: string | null;
  text: string;
  /** Null once the turn has completed. */
  failure: string | null;
  isThrottled: boolean;
  rerouted: Outcome | null;
  reconnections: number;
  tokens: Tokens | null;
}

export async function readTurn(lines: AsyncIterable<string> | string[]): Promise<Turn> {
  const turn: Turn = {
    threadId: null,
    text: "",
    failure: "Codex ended without a result.",
    isThrottled: false,
    rerouted: null,
    reconnections: 0,
    tokens: null,
  };

  for await (const line of lines) {
    const event = parseJson(Event, line);
    switch (event?.type) {
      case "thread.started":
        turn.threadId = event.thread_id;
        break;
      case "item.completed": {
        if (event.item.type === "agent_message") turn.text = event.item.text;
        const [, asked, served] = /^model rerouted: (\S+) -> (\S+)/.exec(event.item.message) ?? [];
        if (asked && served && !isSameModel(asked, served))
          turn.rerouted = otherModel(asked, served);
        break;
      }
      case "error":
        if (!event.message.startsWith("Reconnecting")) break;
        if (THROTTLED.test(event.message)) {
          return { ...turn, failure: event.message.replace(/^.*?\(|\)$/g, ""), isThrottled: true };
        }
        turn.reconnections += 1;
        break;
      case "turn.completed":
        return { ...turn, failure: null, tokens: event.usage };
      case "turn.failed":
        return { ...turn, failure: event.error.message };
      case undefined:
    }
  }
  return turn;
}

/** Only the rollout names the model, holds the gauges, and counts the tokens of a failed turn. */
export function toAnswer(turn: Turn, rollout: string, asked: string | null): Answer {
  const rows = rollout.split("\n").flatMap((line) => parseJson(RolloutRow, line)?.payload ?? []);
  const replies = rows.filter((row) => "usage" in row);
  const limits = rows.findLast((row) => "rate_limits" in row)?.rate_limits;
  const counts = turn.tokens ? [turn.tokens] : replies.map(({ usage }) => usage);
  const gauges = toldApart([limits?.primary, limits?.secondary].flatMap(toGauge));

  return {
    ...outcomeOf(turn, replies.at(-1)?.model ?? asked, gauges),
    usage:
      counts.length === 0
        ? null
        : {
            tokensIn: sumBy(counts, (count) => count.input_tokens),
            tokensOut: sumBy(counts, (count) => count.output_tokens),
          },
    ownRetries: turn.reconnections,
    gauges,
  };
}

function outcomeOf(
  { failure, rerouted, text }: Turn,
  model: string | null,
  gauges: Gauge[],
): Outcome {
  if (failure === null) return rerouted ?? { text, model };
  if (failure.includes("max_output_tokens")) return CUT_OFF;

  const resetsAt = gauges.findLast(({ usedPercent }) => usedPercent >= 100)?.resetsAt ?? undefined;
  return { fault: faultOf(failure), message: failure, resetsAt };
}

function faultOf(message: string): Fault {
  if (THROTTLED.test(message)) return "limit";
  if (/(sign|log) ?in again|token could not be refreshed/i.test(message)) return "setup";
  const status = /status"?:? ?(\d{3})\b/.exec(message)?.[1];
  return status ? faultOfStatus(Number(status)) : "error";
}

function toGauge(window: z.infer<typeof Window>): Gauge[] {
  if (!window) return [];
  const { window_minutes: minutes, used_percent: usedPercent, resets_at: resetsAt } = window;
  return [
    {
      ...windowLasting(minutes * MINUTE),
      pool: null,
      usedPercent,
      resetsAt: resetsAt * SECOND,
    },
  ];
}
