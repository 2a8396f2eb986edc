import type { StandInAccount } from "./account.ts";
import { type Refusal, refusalFor } from "./chat.ts";
import { epochSeconds, lastUserText, type Message, newId } from "./conversation.ts";
import type { Exchange } from "./exchange.ts";

interface TurnBody {
  model: string;
  input: (Message & { type?: string })[];
  reasoning?: { effort?: string };
}

/** A turn in the Responses format, with every field that Grok's strict parser wants. */
export async function serveResponse(
  { request, response, send, openEvents }: Exchange,
  account: StandInAccount,
  atLimit: Refusal,
): Promise<void> {
  const { state } = account;
  const body = request.body as TurnBody;
  const { outcome, text } = account.takeTurn({
    ...request,
    model: body.model,
    effort: body.reasoning?.effort ?? null,
    prompt: lastUserText(body.input),
  });
  const refusal = refusalFor(outcome, atLimit);
  if (refusal) return send(refusal.status, refusal.body);

  const events = openEvents();
  let sequence = 0;
  const emit = (type: string, fields: object): void =>
    events(`response.${type}`, { sequence_number: sequence++, ...fields });
  const head = {
    id: newId("resp"),
    object: "response",
    created_at: epochSeconds(Date.now()),
    model: state.servedModel ?? body.model,
  };
  emit("created", { response: { ...head, status: "in_progress", output: [] } });
  if (outcome === "slow") await account.hold(state.slowMs);

  const id = newId("item");
  const call = body.input.some(({ type }) => type === "function_call_output")
    ? null
    : state.toolCall;
  const item = call
    ? { type: "function_call", call_id: id, name: call.name, arguments: JSON.stringify(call.input) }
    : {
        type: "message",
        role: "assistant",
        content: [{ type: "output_text", text, annotations: [] }],
      };
  if (!call)
    emit("output_text.delta", { item_id: id, output_index: 0, content_index: 0, delta: text });
  if (outcome === "cut") return void response.end();

  const { input, cacheRead, output } = state.tokens;
  const status = outcome === "truncate" ? "incomplete" : "completed";
  emit(status, {
    response: {
      ...head,
      status,
      incomplete_details: outcome === "truncate" ? { reason: "max_output_tokens" } : null,
      output: [{ id, status: "completed", ...item }],
      usage: {
        input_tokens: input + cacheRead,
        input_tokens_details: { cached_tokens: cacheRead },
        output_tokens: output,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: input + cacheRead + output,
      },
    },
  });
  response.end();
}
