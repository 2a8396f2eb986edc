import { z } from "zod";
import { parseJson } from "#main/providers/replies.ts";
import {
  type Answer,
  CUT_OFF,
  isSameModel,
  NO_USAGE,
  type Outcome,
  type Usage,
} from "#shared/admission/answer.ts";
import { tokensOnTheHighSide } from "#shared/admission/template.ts";
import { AttemptTokens } from "#shared/operations/ledger.ts";
import type { Received, Sent } from "./endpoint-exchange.ts";
import { complaintOf, readRefusal } from "./endpoint-refusal.ts";

/** What a chat template is taken to add to a prompt that the server did not count. */
const WRAPPING_TOKENS = 30;
const WHOLE_ENDINGS = ["stop", "eos", "eos_token", "end_turn", "stop_sequence"];
/** The model may have gone on to its end behind a gateway that gave up. */
const GATEWAY_TIME_OUTS = [408, 504, 524];

/** Ollama cuts a prompt to fit, and tells it only by its count. A lower count is no cut, but a miscount. */
const SMALLEST_CONTEXT = 1024;

/** Zero is a server that does not count. */
const Count = z.coerce.number().pipe(AttemptTokens).catch(0);
const Part = z.looseObject({ type: z.string(), text: z.string().default("") });

const Reply = z.object({
  model: z.string().nullish(),
  choices: z
    .array(
      z.object({
        finish_reason: z.string().nullish(),
        message: z.looseObject({
          // Reasoning models on some servers answer in parts, of which only the text is the answer.
          content: z.union([z.string(), z.array(Part)]).nullish(),
          refusal: z.string().nullish(),
        }),
      }),
    )
    .nullish()
    .catch(null),
  usage: z
    .object({
      prompt_tokens: Count,
      input_tokens: Count,
      completion_tokens: Count,
      output_tokens: Count,
      total_tokens: Count,
      completion_tokens_details: z.object({ reasoning_tokens: Count }).nullish().catch(null),
    })
    .nullish()
    .catch(null),
});
type Reply = z.infer<typeof Reply>;

export function readReply(received: Received, sent: Sent): Answer {
  const reply = parseJson(Reply, received.text) ?? {};
  const complaint = complaintOf(received);
  if (!complaint) {
    const outcome = outcomeOf(reply, sent);
    return { ...outcome, ...billOf(reply, sent, outcome) };
  }

  const outcome = readRefusal(complaint, received, sent);
  if (!reply.usage && outcome.fault !== "error") return { ...outcome, usage: NO_USAGE };
  if (GATEWAY_TIME_OUTS.includes(received.status)) return { ...outcome, usage: null };
  return { ...outcome, ...billOf(reply, sent, outcome) };
}

function outcomeOf({ choices, usage, model: served }: Reply, sent: Sent): Outcome {
  const { model, alsoAnswersAs, prompt } = sent;
  const [choice] = choices ?? [];
  if (!choice) return { fault: "error", message: "The reply is not a chat completion." };
  if (served && !isSameModel(model, served) && !alsoAnswersAs(served)) {
    return {
      fault: "other-model",
      message: `${served} answered in place of ${model}. If it is the same model, give that name as --accept-model.`,
    };
  }

  const tokensRead = usage?.prompt_tokens ?? 0;
  if (tokensRead >= SMALLEST_CONTEXT && tokensRead < fewestTokensIn(prompt)) {
    return {
      fault: "unfit",
      message: `The server read only ${tokensRead} tokens of the prompt. Give the model a longer context.`,
    };
  }

  const ending = choice.finish_reason?.toLowerCase() || "stop";
  if (/length|max_tokens/.test(ending)) return CUT_OFF;
  if (choice.message.refusal) return { fault: "refused", message: "The model declined." };
  if (!WHOLE_ENDINGS.includes(ending)) {
    return {
      fault: ending === "error" ? "error" : "refused",
      message: `The answer ended with "${ending}".`,
    };
  }
  const content = choice.message.content ?? "";
  const text =
    typeof content === "string"
      ? content
      : content.map((part) => (part.type === "text" ? part.text : "")).join("");
  return { text, model: served || model };
}

/** A word is at least one token, and so are four letters of a script that has no spaces. */
function fewestTokensIn(text: string): number {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return Math.max(count(/\S+/g), count(/[\u3040-\u9FFF]/g) / 4);
}

/** All that the reply states. What it does not state is estimated from all that it shows. */
function billOf(
  { usage, choices }: Reply,
  { prompt, cap }: Sent,
  { fault }: Outcome,
): { usage: Usage; isEstimate: boolean } {
  const statedIn = usage?.prompt_tokens || usage?.input_tokens || 0;
  const answer = usage?.completion_tokens || usage?.output_tokens || 0;
  const reasoning = usage?.completion_tokens_details?.reasoning_tokens ?? 0;
  // Most count reasoning as part of the answer, some beside it, and some in the total only.
  const statedOut = reasoning > answer ? reasoning + answer : answer;
  const total = usage?.total_tokens ?? 0;

  const tokensIn = statedIn || tokensOnTheHighSide(prompt) + WRAPPING_TOKENS;
  if (total > 0) {
    const rest = statedIn || (statedOut ? total - statedOut : Math.min(tokensIn, total));
    const counted = { tokensIn: Math.max(0, rest), tokensOut: Math.max(statedOut, total - rest) };
    return { usage: counted, isEstimate: false };
  }

  const shown = (): number => tokensOnTheHighSide(textsIn(choices?.[0]?.message).join(""));
  const tokensOut = statedOut || Math.max(shown(), fault === "cut-off" ? (cap ?? 0) : 0);
  return { usage: { tokensIn, tokensOut }, isEstimate: !statedIn || tokensOut !== statedOut };
}

/** Servers put reasoning in fields of many names, and some repeat it in a second. */
function textsIn(message: unknown): string[] {
  if (typeof message === "string") return [message];
  if (typeof message !== "object" || message === null) return [];
  const values = Object.entries(message).filter(([name]) => !["role", "type"].includes(name));
  return [...new Set(values.flatMap(([, value]) => textsIn(value)))];
}
