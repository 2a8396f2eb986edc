import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { sumBy } from "es-toolkit";
import { z } from "zod";
import { readText } from "#main/system/files.ts";
import { withHelper } from "#main/system/helper-process.ts";
import {
  type Answer,
  CUT_OFF,
  faultOfStatus,
  NO_USAGE,
  type Outcome,
  saysTooLarge,
  type ToolAccess,
} from "#shared/admission/answer.ts";
import { complaintIn, faultOfMessage } from "../batch-parts.ts";
import type { BatchCall, BatchTarget } from "../batch-target.ts";
import { jsonLines, parseJson } from "../replies.ts";
import { serversIn } from "./config.ts";
import { Failure } from "./limits.ts";
import { folderOf, LOG } from "./sessions.ts";
import { ALLOW_ALL_VARIABLE } from "./variables.ts";

/** Each family of models has its own names for these. */
const READING = "view,grep,rg,glob";

const TOOL_FLAGS: Record<ToolAccess, string[]> = {
  // An empty list means every tool, so one is named that it does not have.
  none: ["--available-tools=none", "--no-custom-instructions"],
  read: [`--available-tools=${READING}`],
  edit: [`--available-tools=${READING},create,edit,apply_patch`, "--allow-tool=write"],
};

const Failed = z.object({ type: z.literal("session.error"), data: Failure });
const Ended = z.object({ type: z.literal("result"), exitCode: z.number() });
const Said = z.object({
  type: z.literal("assistant.message"),
  data: z.object({ content: z.string(), model: z.string().optional() }),
});
const Counted = z.object({
  type: z.literal("session.usage_record"),
  data: z.object({
    usage: z.object({
      inputTokens: z.int(),
      outputTokens: z.int(),
      finishReason: z.string().optional(),
      contentFilterTriggered: z.boolean().optional(),
    }),
  }),
});

export const command: BatchTarget["command"] = (tools, directory) => ({
  args: [
    "--output-format=json",
    "--no-auto-update",
    "--no-remote-export",
    "--disallow-temp-dir",
    "--disable-builtin-mcps",
    ...serversIn(directory).map((name) => `--disable-mcp-server=${name}`),
    ...TOOL_FLAGS[tools],
  ],
  env: { [ALLOW_ALL_VARIABLE]: "false" },
});

/** A prompt on stdin is plain text to it: no flag, no slash command and no mention of a file. */
export async function ask(call: BatchCall): Promise<Answer> {
  const id = randomUUID();
  const folder = folderOf(call.directory, id);
  const hurry = new AbortController();
  const setting = { ...call, signal: AbortSignal.any([call.signal, hurry.signal]) };
  const args = [...call.args, `--session-id=${id}`, "--log-level=none", `--log-dir=${folder}`];
  try {
    let output = "";
    const { errorText } = await withHelper(setting, args, async (helper) => {
      helper.closeInput(call.prompt);
      for await (const line of helper.lines) {
        output += `${line}\n`;
        // It would wait for as long as a rate limit lasts.
        if (parseJson(Failed, line)?.data.errorType === "rate_limit") hurry.abort();
      }
      return helper;
    });
    return toAnswer({ output, errorText: errorText(), log: readText(join(folder, LOG)) ?? "" });
  } finally {
    // It always keeps a conversation, and the user's next `--continue` would open this one.
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

interface Run {
  output: string;
  errorText: string;
  /** Only the conversation's log has the tokens, and why each reply ended. */
  log: string;
}

export function toAnswer({ output, errorText, log }: Run): Answer {
  const replies = jsonLines(Counted, log).map(({ data }) => data.usage);
  const counted = {
    tokensIn: sumBy(replies, ({ inputTokens }) => inputTokens),
    tokensOut: sumBy(replies, ({ outputTokens }) => outputTokens),
  };
  const usage = replies.length > 0 ? counted : null;

  const said = jsonLines(Said, output).at(-1)?.data;
  if (!said || jsonLines(Ended, output).at(-1)?.exitCode !== 0) {
    const failure = failureOf(jsonLines(Failed, output).at(-1)?.data, errorText);
    return { ...failure, usage: usage ?? (failure.fault === "limit" ? NO_USAGE : null) };
  }
  // It asks for the rest by itself, and prints only that.
  if (replies.some(({ finishReason }) => finishReason === "length")) return { ...CUT_OFF, usage };
  if (replies.some(({ contentFilterTriggered }) => contentFilterTriggered))
    return { fault: "refused", message: "Copilot's content filter stopped the answer.", usage };
  return { text: said.content, model: said.model ?? null, usage };
}

function failureOf(reported: Failure | undefined, errorText: string): Outcome {
  const message = reported?.message.slice(0, 300) ?? complaintIn(errorText, "Copilot");
  if (saysTooLarge(message)) return { fault: "unfit", message };
  if (reported?.statusCode) return { fault: faultOfStatus(reported.statusCode), message };
  const isSetup = /^Error: (Model|Reasoning effort) /i.test(message);
  return { fault: isSetup ? "setup" : faultOfMessage(message), message };
}
