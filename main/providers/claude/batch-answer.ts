import { z } from "zod";
import {
  type Answer,
  CUT_OFF,
  faultOfStatus,
  isSameModel,
  otherModel,
  type Outcome,
} from "#shared/admission/answer.ts";
import type { Gauge } from "#shared/quota/gauge.ts";
import { SECOND } from "#shared/time.ts";
import { parseJson } from "../replies.ts";

const Count = z.int().nonnegative();
const Window = z.object({ utilization: z.number(), resetsAt: z.number() }).optional();

const Limits = z.object({
  resetsAt: z.number().optional(),
  unifiedWindows: z.object({ five_hour: Window, seven_day: Window }).optional(),
});

const Result = z.object({
  type: z.literal("result"),
  is_error: z.boolean(),
  result: z.string().default(""),
  stop_reason: z.string().nullish(),
  api_error: z.string().nullish(),
  api_error_status: z.int().nullish(),
  usage: z
    .object({
      input_tokens: Count,
      cache_creation_input_tokens: Count.default(0),
      cache_read_input_tokens: Count.default(0),
      output_tokens: Count,
    })
    .optional(),
});

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("system"), subtype: z.literal("init"), model: z.string() }),
  z.object({ type: z.literal("assistant"), message: z.object({ model: z.string() }) }),
  z.object({ type: z.literal("user"), isSynthetic: z.literal(true), message: z.unknown() }),
  z.object({ type: z.literal("rate_limit_event"), rate_limit_info: Limits }),
  Result,
]);

/** What came before the result, and decides whether it can be believed. */
interface Turn {
  asked: string | null;
  served: string[];
  wasContinued: boolean;
  limits: z.infer<typeof Limits>;
}

export async function readAnswer(lines: AsyncIterable<string> | string[]): Promise<Answer> {
  const turn: Turn = { asked: null, served: [], wasContinued: false, limits: {} };

  for await (const line of lines) {
    const event = parseJson(Event, line);
    switch (event?.type) {
      case "system":
        turn.asked = event.model;
        break;
      case "assistant":
        if (event.message.model !== "<synthetic>") turn.served.push(event.message.model);
        break;
      case "user":
        turn.wasContinued ||= JSON.stringify(event.message).includes("Output token limit");
        break;
      case "rate_limit_event":
        turn.limits = event.rate_limit_info;
        break;
      case "result":
        return { ...outcomeOf(event, turn), usage: usageOf(event), gauges: gaugesOf(turn) };
      case undefined:
    }
  }
  return { fault: "error", message: "Claude ended without a result.", usage: null };
}

function outcomeOf(result: z.infer<typeof Result>, turn: Turn): Outcome {
  const { is_error, api_error, api_error_status: status, stop_reason, result: text } = result;
  const { asked, served, limits } = turn;

  if (api_error === "usage_limit_reached") {
    return { fault: "limit", message: text, resetsAt: limits.resetsAt && limits.resetsAt * SECOND };
  }
  if (is_error && status) return { fault: faultOfStatus(status), message: text };
  // The CLI goes on by itself after a cut, exits 0, and gives only the last piece as the result.
  if (turn.wasContinued || api_error === "max_output_tokens" || stop_reason === "max_tokens") {
    return CUT_OFF;
  }
  if (stop_reason === "refusal") return { fault: "refused", message: "The model declined." };
  if (is_error)
    return { fault: /\/login|authenticate/i.test(text) ? "setup" : "error", message: text };

  const stranger = asked && served.find((model) => !isSameModel(asked, model));
  if (stranger) return otherModel(asked, stranger);
  // An empty answer names no model.
  const model = served.at(-1) ?? null;
  return model || !text
    ? { text, model }
    : { fault: "refused", message: `No model was asked: ${text}` };
}

function usageOf({ usage, is_error }: z.infer<typeof Result>): Answer["usage"] {
  if (!usage) return null;
  const tokensIn =
    usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
  // A broken stream reports zeros, whatever the provider counted.
  return is_error && tokensIn === 0 ? null : { tokensIn, tokensOut: usage.output_tokens };
}

function gaugesOf({ limits: { unifiedWindows } }: Turn): Gauge[] {
  const windows = [
    ["session", unifiedWindows?.five_hour],
    ["weekly", unifiedWindows?.seven_day],
  ] as const;
  return windows.flatMap(([window, figures]) =>
    figures
      ? {
          window,
          pool: null,
          usedPercent: Math.round(figures.utilization * 10_000) / 100,
          resetsAt: figures.resetsAt * SECOND,
        }
      : [],
  );
}
