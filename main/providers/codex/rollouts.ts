import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { join, relative } from "node:path";
import { canonical, statOf } from "#main/system/files.ts";
import { isAhead, newestFirst, planCopy } from "../copy-conversation.ts";

/** The first line of a rollout. */
interface SessionMeta {
  id?: string;
  cwd?: string;
  source?: unknown;
  history_base?: { thread_id?: string } | null;
}

const MAX_FIRST_LINE = 1024 * 1024;

export function findRollout(directory: string, id: string): string | undefined {
  if (!/^[\da-f-]{36}$/i.test(id)) return undefined;
  return rolloutsIn(directory).find((file) => file.endsWith(`-${id}.jsonl`));
}

/** The id of the conversation that `--last` would pick. */
export function latestConversation(
  directories: readonly string[],
  { cwd, headless }: { cwd: string | null; headless: boolean },
): string | undefined {
  const sources: unknown[] = headless ? ["cli", "vscode", "exec"] : ["cli", "vscode"];
  for (const file of newestFirst(directories.flatMap(rolloutsIn))) {
    const meta = metaOf(file);
    const isHere = cwd === null || canonical(meta.cwd ?? "/") === canonical(cwd);
    if (isHere && sources.includes(meta.source)) return meta.id;
  }
  return undefined;
}

/** The ids of the conversations that both accounts have, and that went on under `from`. */
export function conversationsAhead(from: string, to: string): string[] {
  return rolloutsIn(from)
    .filter((file) => isAhead(file, from, to))
    .flatMap((file) => metaOf(file).id ?? []);
}

/** Plans the copy of a conversation to another account. A fork needs its ancestors there too. */
export function planMove(id: string, from: string, to: string): () => void {
  const copies = new Map<string, () => void>();
  let source = findRollout(from, id);
  while (source && !copies.has(source)) {
    copies.set(source, planCopy(source, join(to, relative(from, source))));
    source = findRollout(from, metaOf(source).history_base?.thread_id ?? "");
  }
  return () => copies.forEach((copy) => copy());
}

export function rolloutsIn(directory: string): string[] {
  return ["sessions", "archived_sessions"]
    .map((name) => join(directory, name))
    .filter((folder) => statOf(folder))
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((name) => name.endsWith(".jsonl"))
        .map((name) => join(folder, name)),
    );
}

export function metaOf(rollout: string): SessionMeta {
  const head = Buffer.alloc(MAX_FIRST_LINE);
  const descriptor = openSync(rollout, "r");
  try {
    const [firstLine = ""] = head.toString("utf8", 0, readSync(descriptor, head)).split("\n", 1);
    return (JSON.parse(firstLine) as { payload?: SessionMeta }).payload ?? {};
  } catch {
    return {};
  } finally {
    closeSync(descriptor);
  }
}
