import { z } from "zod";
import { type Entry, type Part, textPart } from "../history/conversation.ts";
import { entriesOfOurText } from "../history/notes.ts";

/** An image is in its row, or in an earlier one of its own. */
const Binary = z.object({
  data: z.string().optional(),
  assetId: z.string().optional(),
  path: z.string().optional(),
});
export type Binary = z.infer<typeof Binary>;

const Binaries = z.array(Binary).catch([]);

export const Row = z.object({
  type: z.string(),
  id: z.string(),
  /** Set on a subagent's rows, of which the conversation holds only the result. */
  agentId: z.string().optional(),
  data: z.looseObject({ parentToolCallId: z.string().nullish() }),
});
export type Row = z.infer<typeof Row>;

const Prompt = z.object({
  content: z.string(),
  source: z.string().nullish(),
  attachments: Binaries,
});

const Answer = z.object({
  content: z.string(),
  toolRequests: z
    .array(
      z.object({ toolCallId: z.string(), name: z.string(), arguments: z.unknown().optional() }),
    )
    .nullish(),
});

const Result = z.object({
  toolCallId: z.string(),
  success: z.boolean(),
  result: z.object({ content: z.string(), binaryResultsForLlm: Binaries }).nullish(),
  error: z.object({ message: z.string() }).nullish(),
});

const Input = z.record(z.string(), z.unknown());

/** Throws for a row of a kind that holds a turn, and cannot be understood. */
export function entriesOfRow(row: Row, partOf: (binary: Binary) => Part): Entry[] {
  const { type, agentId, data } = row;
  if (agentId ?? data.parentToolCallId) return [];

  switch (type) {
    case "user.message": {
      const { content, source, attachments } = Prompt.parse(data);
      // The CLI, a skill or another agent said it, and it must not pass for the user's word.
      if (source && source !== "user") return entriesOfOurText(content) ?? [];
      return [{ kind: "user", parts: [textPart(content), ...attachments.map(partOf)] }];
    }
    case "assistant.message": {
      const { content, toolRequests } = Answer.parse(data);
      const calls = (toolRequests ?? []).map(
        ({ toolCallId: id, name, arguments: given }): Entry => {
          // A patch is given as plain text.
          const input = Input.safeParse(given ?? {}).data ?? { input: given };
          return { kind: "call", id, name, input };
        },
      );
      return [{ kind: "assistant", parts: [textPart(content)] }, ...calls];
    }
    case "tool.execution_complete": {
      const { toolCallId: callId, success, result, error } = Result.parse(data);
      const images = result?.binaryResultsForLlm.map(partOf) ?? [];
      const parts = [textPart(result?.content ?? error?.message ?? ""), ...images];
      return [{ kind: "result", callId, parts, isError: !success }];
    }
    case "session.compaction_complete":
      return data.success && typeof data.summaryContent === "string"
        ? [{ kind: "summary", text: data.summaryContent }]
        : [];
    default:
      return [];
  }
}
