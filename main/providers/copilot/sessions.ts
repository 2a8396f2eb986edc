import { dirname, join } from "node:path";
import { canonical, entriesOf, readText, statOf } from "#main/system/files.ts";
import type { CommandLine } from "../command-line.ts";
import {
  type ConversationFiles,
  newestFirst,
  type StoredConversation,
} from "../conversation-files.ts";
import { bytesAt, lastRowWith } from "../limit-traces.ts";
import { projectRoot } from "./config.ts";

export const LOG = "events.jsonl";

/** Conversations kept as `session-state/<id>/`, whatever their project. */
export const copilotSessions: ConversationFiles = {
  folder: "session-state",

  list(directory, cwd) {
    const ids = entriesOf(folderOf(directory, ""));
    const all = ids.flatMap((id) => copilotSessions.find(directory, id) ?? []);
    if (cwd === undefined) return all;
    return all.filter((each) => canonical(cwdOf(each) ?? each.log) === canonical(cwd));
  },

  find(directory, id) {
    const log = join(folderOf(directory, id), LOG);
    return /^[\w-]+$/.test(id) && statOf(log) ? { id, log } : undefined;
  },

  // A copy of a running agent's mark would have the other account take it for open.
  companionsOf: ({ log }) =>
    entriesOf(dirname(log))
      .filter((name) => !name.startsWith("inuse."))
      .map((name) => join(dirname(log), name)),
};

export function folderOf(directory: string, id: string): string {
  return join(directory, copilotSessions.folder, id);
}

/** Where it began. */
export function cwdOf({ log }: Pick<StoredConversation, "log">): string | undefined {
  type Start = { data?: { context?: { cwd?: string } } };
  return lastRowWith<Start>(bytesAt("start", log, 8192), '"session.start"')?.row.data?.context?.cwd;
}

/** What this command line would open, in any of these directories. Undefined for a picker too. */
export function resumedIn(
  directories: readonly string[],
  line: CommandLine,
  cwd: string,
): StoredConversation | undefined {
  const all = (folder?: string): StoredConversation[] =>
    newestFirst(directories.flatMap((directory) => copilotSessions.list(directory, folder)));
  // With none in this project the CLI takes any other's, which nobody wants taken along.
  if (line.has("--continue")) return all(cwd)[0] ?? all(projectRoot(cwd))[0];

  const wanted = line.value("--resume") ?? line.value("--session-id");
  if (!wanted) return undefined;
  const [byId] = directories.flatMap((directory) => copilotSessions.find(directory, wanted) ?? []);
  if (byId || !line.has("--resume")) return byId;
  return all().find((each) => each.id.startsWith(wanted) || isNamed(each, wanted));
}

function isNamed({ log }: StoredConversation, wanted: string): boolean {
  const about = readText(join(dirname(log), "workspace.yaml")) ?? "";
  return /^name: (['"]?)(.*)\1$/m.exec(about)?.[2]?.toLowerCase() === wanted.toLowerCase();
}
