import { randomUUID } from "node:crypto";
import { basename, join } from "node:path";
import type { StoredConversation } from "../conversation-files.ts";
import { type Part, type Step, textOf } from "../history/conversation.ts";
import type { NewConversation } from "../history/history.ts";
import type { CopiedRows, NewFiles } from "../history/new-files.ts";
import { summaryText } from "../history/notes.ts";
import type { Stamp } from "../history/origin.ts";
import { scanRows } from "../history/rows.ts";
import { Row } from "./history-rows.ts";
import { copilotSessions, folderOf, LOG } from "./sessions.ts";

const ABOUT = "workspace.yaml";

type Event = [type: string, data: object];

export function write(conversation: NewConversation, files: NewFiles): string {
  const { directory, cwd, origin, base, note, steps } = conversation;
  const id = randomUUID();
  const folder = folderOf(directory, id);
  const original = base && copilotSessions.find(base.directory, base.id);
  for (const path of original ? copilotSessions.companionsOf(original, directory) : [])
    if (![LOG, ABOUT].includes(basename(path))) files.copy(path, join(folder, basename(path)));

  const timestamp = new Date(origin.carriedAt).toISOString();
  const {
    copied = null,
    first = randomUUID(),
    leaf = first,
  } = original ? copyOf(original, id) : {};
  let last = leaf;
  const events = [...(note === null ? [] : [aside(note)]), ...steps.flatMap(eventsOf)];
  const rows = events.map(([type, data]) => {
    const parentId = last;
    last = randomUUID();
    return { type, data, id: last, timestamp, parentId };
  });

  const spillway: Stamp = { origin, last };
  const writer = { version: 1, producer: "spillway", copilotVersion: "" };
  const data = { sessionId: id, ...writer, startTime: timestamp, context: { cwd } };
  const head = { type: "session.start", data, id: first, timestamp, parentId: null, spillway };
  // JSON is YAML too.
  const about = {
    id,
    cwd,
    client_name: "github/cli",
    created_at: timestamp,
    updated_at: timestamp,
  };
  files.writeLog(join(folder, ABOUT), { head: about, copied: null, rows: [] });
  files.writeLog(join(folder, LOG), { head, copied, rows });
  return id;
}

/** All but its first row, whose place and id our own takes, and a last one that is torn. */
function copyOf(
  { id, log }: StoredConversation,
  copyId: string,
): { copied: CopiedRows; first: string | undefined; leaf: string | undefined } {
  const copied: CopiedRows = { file: log, start: 0, end: 0, replace: [`"${id}"`, `"${copyId}"`] };
  let first: string | undefined;
  let leaf: string | undefined;
  for (const { value, end } of scanRows(log)) {
    const row = Row.safeParse(value).data;
    if (!row) continue;
    if (first === undefined) [first, copied.start] = [row.id, end + 1];
    [leaf, copied.end] = [row.id, end];
  }
  return { copied, first, leaf };
}

function eventsOf(step: Step): Event[] {
  switch (step.kind) {
    case "summary":
      return [aside(summaryText(step))];
    case "user": {
      const attachments = imagesIn(step.parts, "blob");
      return [["user.message", { content: textOf(step.parts), attachments }]];
    }
    case "assistant":
      return [answer(textOf(step.parts), [])];
    case "tool": {
      const { name, input, parts, isError } = step;
      const toolCallId = `call_${randomUUID().replaceAll("-", "")}`;
      const content = textOf(parts);
      const outcome = isError
        ? { error: { message: content } }
        : { result: { content, binaryResultsForLlm: imagesIn(parts, "image") } };
      return [
        answer("", [{ toolCallId, name, arguments: input, type: "function" }]),
        ["tool.execution_complete", { toolCallId, success: !isError, ...outcome }],
      ];
    }
  }
}

/** The model gets it, and the terminal does not show it. */
function aside(content: string): Event {
  return ["user.message", { content, source: "system" }];
}

function answer(content: string, toolRequests: object[]): Event {
  return ["assistant.message", { messageId: randomUUID(), content, toolRequests }];
}

function imagesIn(parts: readonly Part[], type: string): object[] {
  return parts.flatMap((part) =>
    part.kind === "image" ? { type, mimeType: part.mediaType, data: { toJSON: part.base64 } } : [],
  );
}
