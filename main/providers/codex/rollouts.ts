import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "es-toolkit";
import { canonical, readText, statOf } from "#main/system/files.ts";
import {
  type ConversationFiles,
  newestFirst,
  type StoredConversation,
} from "../conversation-files.ts";
import { bytesAt, lastRowWith } from "../limit-traces.ts";

/** The first line of a rollout. */
interface SessionMeta {
  id?: string;
  cwd?: string;
  source?: unknown;
  model_provider?: string;
  history_base?: { thread_id?: string } | null;
}

type RolloutFile = StoredConversation & { segment: string | undefined };

const MAX_FIRST_LINE = 1024 * 1024;
const LAST_TURN_IS_WITHIN = 8 * 1024 * 1024;
/** After a rewind a thread goes on in a further file, `…-THREAD_SEGMENT.jsonl`. */
const IDS_IN_NAME = /-([\da-f-]{36})(?:_([\da-f-]{36}))?\.jsonl$/i;

export const rollouts = {
  folder: "sessions",

  list: (directory, cwd?) =>
    filesIn(directory).filter(
      ({ log, segment }) => !segment && (cwd === undefined || isIn(cwd, metaOf(log))),
    ),

  find: (directory, id) =>
    isId(id) ? filesIn(directory).find((file) => file.id === id && !file.segment) : undefined,

  companionsOf: ({ id }, directory) =>
    filesIn(directory).flatMap((file) => (file.id === id && file.segment ? file.log : [])),
  parentOf: ({ log }) => metaOf(log).history_base?.thread_id,
} satisfies ConversationFiles;

export function isId(text: string): boolean {
  return /^[\da-f-]{36}$/i.test(text);
}

/** The id of the conversation that `--last` would pick, were they all one account's. */
export function latestId(
  directories: readonly string[],
  wanted: { cwd: string | null; includesHeadless: boolean; backEnd: string },
): string | undefined {
  const sources: unknown[] = ["cli", "vscode", ...(wanted.includesHeadless ? ["exec"] : [])];
  const active = directories.flatMap((directory) => under(join(directory, "sessions")));
  return newestFirst(active).find(({ log }) => {
    const meta = metaOf(log);
    return (
      (wanted.cwd === null || isIn(wanted.cwd, meta)) &&
      sources.includes(meta.source) &&
      (meta.model_provider ?? wanted.backEnd) === wanted.backEnd
    );
  })?.id;
}

/** The id of the latest conversation that has this name now. */
export function idNamed(directory: string, name: string): string | undefined {
  const rows = (readText(join(directory, "session_index.jsonl")) ?? "")
    .split("\n")
    .flatMap(
      (row) => attempt(() => JSON.parse(row) as { id: string; thread_name: string })[1] ?? [],
    );
  const names = new Map(rows.map((row) => [row.id, row.thread_name]));
  const named = under(join(directory, "sessions")).filter(({ id }) => names.get(id) === name);
  return newestFirst(named)[0]?.id;
}

export function lastModelOf(directory: string, id: string): string | null {
  const [last] = newestFirst(filesIn(directory).filter((file) => file.id === id));
  const tail = bytesAt("end", last?.log ?? "", LAST_TURN_IS_WITHIN);
  const turn = lastRowWith<{ payload?: { model?: string } }>(tail, '"type":"turn_context"');
  return turn?.row.payload?.model ?? null;
}

export function metaOf(rollout: string): SessionMeta {
  const head = Buffer.allocUnsafe(MAX_FIRST_LINE);
  const descriptor = openSync(rollout, "r");
  try {
    const read = head.subarray(0, readSync(descriptor, head));
    const firstLine = read.subarray(0, read.indexOf("\n") + 1 || read.length).toString();
    return (JSON.parse(firstLine) as { payload?: SessionMeta }).payload ?? {};
  } catch {
    return {};
  } finally {
    closeSync(descriptor);
  }
}

function isIn(cwd: string, meta: SessionMeta): boolean {
  return canonical(meta.cwd ?? "/") === canonical(cwd);
}

export function filesIn(directory: string): RolloutFile[] {
  return ["sessions", "archived_sessions"].flatMap((name) => under(join(directory, name)));
}

function under(folder: string): RolloutFile[] {
  if (!statOf(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((name) => {
    const [, id, segment] = IDS_IN_NAME.exec(name) ?? [];
    return id ? [{ id, segment, log: join(folder, name) }] : [];
  });
}
