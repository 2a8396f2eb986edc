import { newestFirst, type StoredConversation } from "../conversation-files.ts";
import type { Invocation } from "../launch-syntax.ts";
import { bytesAt, lastRowWith } from "../limit-traces.ts";
import { isHeadless, parse } from "./arguments.ts";
import { isNamed, ROW_IS_WITHIN, transcripts, wasHeadless } from "./transcripts.ts";

interface Reply {
  isSidechain?: boolean;
  message?: { model?: string };
}

/** What `--continue` or `--resume` would open, were these accounts' conversations all one's. */
export function resumedTranscript(
  invocation: Invocation,
  directories: readonly string[],
): StoredConversation | undefined {
  const line = parse(invocation);
  const ofFolder = (): StoredConversation[] =>
    newestFirst(directories.flatMap((directory) => transcripts.list(directory, invocation.cwd)));
  if (line.has("--continue"))
    return ofFolder().find((each) => isHeadless(line, invocation) || !wasHeadless(each));

  const wanted = line.value("--resume");
  if (!wanted) return undefined;
  const byId = directories.map((directory) => transcripts.find(directory, wanted)).find(Boolean);
  return byId ?? ofFolder().find((each) => isNamed(each, wanted));
}

/** A conversation goes on with the model of its last reply, whatever the settings say. */
export function resumedModel(invocation: Invocation, directory: string): string | null {
  const resumed = resumedTranscript(invocation, [directory]);
  if (!resumed) return null;

  const tail = bytesAt("end", resumed.log, ROW_IS_WITHIN);
  for (let before = tail.length; before > 0;) {
    const found = lastRowWith<Reply>(tail, '"type":"assistant"', before);
    if (!found) break;
    const { isSidechain, message } = found.row;
    // The CLI files its own messages, such as a limit's, as replies too.
    if (!isSidechain && message?.model && message.model !== "<synthetic>") return message.model;
    before = found.at - 1;
  }
  return null;
}
