import { z } from "zod";
import { runHelper } from "#main/system/helper-process.ts";
import {
  type Answer,
  CUT_OFF,
  isSameModel,
  otherModel,
  type Outcome,
  type ToolAccess,
} from "#shared/admission/answer.ts";
import { asPlainText, complaintIn, faultOfMessage } from "../batch-parts.ts";
import type { BatchCall, BatchTarget } from "../batch-target.ts";
import { parseJson } from "../replies.ts";
import { AT_LIMIT } from "./limits.ts";

/** These stay whatever `--tools` says: subagents, and the way to MCP servers. */
const NEVER = "Agent,search_tool,use_tool";
const READING = "read_file,grep,list_dir";

const TOOL_FLAGS: Record<ToolAccess, string[]> = {
  // An empty list means every tool, so one is named and then taken away.
  none: [
    "--tools=read_file",
    `--disallowed-tools=read_file,${NEVER}`,
    "--system-prompt-override=Do as the message asks.",
  ],
  read: [`--tools=${READING}`, `--disallowed-tools=${NEVER}`],
  edit: [
    `--tools=${READING},search_replace,write`,
    `--disallowed-tools=${NEVER}`,
    "--allow=Edit(./**)",
  ],
};

const Result = z.object({
  text: z.string(),
  stopReason: z.string(),
  usage: z
    .object({
      input_tokens: z.int(),
      cache_read_input_tokens: z.int().default(0),
      cache_creation_input_tokens: z.int().default(0),
      output_tokens: z.int(),
    })
    .nullish(),
  modelUsage: z.record(z.string(), z.unknown()).catch({}),
});
const Failure = z.object({ type: z.literal("error"), message: z.string() });

export const command: BatchTarget["command"] = (tools) => ({
  args: [
    "--output-format=json",
    "--verbatim",
    "--permission-mode=dontAsk",
    "--disable-web-search",
    ...TOOL_FLAGS[tools],
  ],
  // A summary of each turn is a second request, which the result does not count.
  env: {
    GROK_TURN_SUMMARY: "0",
    GROK_TITLE_REFRESH: "0",
    GROK_MEMORY: "0",
    GROK_DISABLE_AUTOUPDATER: "1",
  },
});

export async function ask(call: BatchCall): Promise<Answer> {
  const { output, errorText } = await runHelper(call, [
    ...call.args,
    `--single=${asPlainText(call.prompt, call.cwd)}`,
  ]);
  return toAnswer(output, errorText, call.model);
}

export function toAnswer(output: string, errorText: string, asked: string | null): Answer {
  const result = parseJson(Result, output);
  if (!result) return { ...failureOf(parseJson(Failure, output)?.message, errorText), usage: null };

  const { text, stopReason, usage: counts, modelUsage } = result;
  const usage = counts
    ? {
        tokensIn:
          counts.input_tokens + counts.cache_read_input_tokens + counts.cache_creation_input_tokens,
        tokensOut: counts.output_tokens,
      }
    : null;
  const served = Object.keys(modelUsage);
  // The service names a model's build after it: "grok-4.6-build" for "grok-4.6".
  const model = served.find(
    (name) => asked !== null && isSameModel(asked, name.replace(/-build$/, "")),
  );

  if (stopReason === "max_tokens") return { ...CUT_OFF, usage };
  if (stopReason !== "end_turn")
    return { fault: "refused", message: `Grok stopped early (${stopReason}).`, usage };
  if (asked !== null && served[0] && !model) return { ...otherModel(asked, served[0]), usage };
  return { text, model: asked ?? served[0] ?? null, usage };
}

function failureOf(reported: string | undefined, errorText: string): Outcome {
  if (reported?.includes("max_tokens")) return CUT_OFF;
  const message =
    /"message": "(.*)"/.exec(reported ?? "")?.[1] ?? reported ?? complaintIn(errorText, "Grok");
  if (AT_LIMIT.test(message)) return { fault: "limit", message, isSpent: true };
  // Of all the service's refusals, only a 429 is passed on in its own words, with no status.
  const isBare = reported !== undefined && !reported.startsWith("Internal error");
  return { fault: faultOfMessage(message, isBare ? "limit" : "error"), message };
}
