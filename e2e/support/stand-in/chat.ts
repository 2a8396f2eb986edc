import type { StandInAccount } from "./account.ts";
import { epochSeconds, lastUserText, type Message, newId } from "./conversation.ts";
import type { Exchange } from "./exchange.ts";

interface TurnBody {
  model: string;
  messages: Message[];
  reasoning_effort?: string;
  thinking?: { effort?: string };
}

export interface Refusal {
  status: number;
  body: object;
}

const STATUSES: Partial<Record<string, number>> = {
  throttle: 429,
  "401": 401,
  "500": 500,
  overloaded: 503,
};

export function refusalFor(outcome: string, atLimit: Refusal): Refusal | null {
  if (outcome === "limit") return atLimit;
  const status = STATUSES[outcome];
  return status
    ? { status, body: { error: { message: `Refused for a test: ${outcome}.` } } }
    : null;
}

/** A turn in the chat completions format, which several makers' services speak. */
export async function serveChat(
  { request, response, send }: Exchange,
  account: StandInAccount,
  atLimit: Refusal,
): Promise<void> {
  const { state } = account;
  const body = request.body as TurnBody;
  const { outcome, text } = account.takeTurn({
    ...request,
    model: body.model,
    effort: body.reasoning_effort ?? body.thinking?.effort ?? null,
    prompt: lastUserText(body.messages),
  });
  const refusal = refusalFor(outcome, atLimit);
  if (refusal) return send(refusal.status, refusal.body);

  const head = {
    id: newId("chat"),
    object: "chat.completion.chunk",
    created: epochSeconds(Date.now()),
    model: state.servedModel ?? body.model,
  };
  const emit = (delta: object, finish_reason: string | null = null, more = {}): void => {
    const chunk = { ...head, choices: [{ index: 0, delta, finish_reason }], ...more };
    response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  };

  response.writeHead(200, { "content-type": "text/event-stream" });
  emit({ role: "assistant", content: "" });
  if (outcome === "slow") await account.hold(state.slowMs);

  const call = toolCallFor(body, account);
  emit(call ? { tool_calls: [call] } : { content: text });
  if (outcome === "cut") return void response.end();

  const { input, cacheRead, output } = state.tokens;
  const usage = {
    prompt_tokens: input + cacheRead,
    completion_tokens: output,
    total_tokens: input + cacheRead + output,
    prompt_tokens_details: { cached_tokens: cacheRead },
  };
  const ending = outcome === "truncate" ? "length" : "stop";
  emit({}, call ? "tool_calls" : ending, { usage });
  response.end("data: [DONE]\n\n");
}

/** Once per conversation. */
function toolCallFor({ messages }: TurnBody, { state }: StandInAccount): object | null {
  if (!state.toolCall || messages.some(({ role }) => role === "tool")) return null;
  const { name, input } = state.toolCall;
  const called = { name, arguments: JSON.stringify(input) };
  return { index: 0, id: newId("call"), type: "function", function: called };
}
