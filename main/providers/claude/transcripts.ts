import { cpSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { canonical, entriesOf, statOf } from "#main/system/files.ts";
import { isAhead, newestFirst, planCopy } from "../copy-conversation.ts";

const TRANSCRIPT = /^[\da-f-]{36}\.jsonl$/i;

export function findTranscript(directory: string, id: string): string | undefined {
  if (!TRANSCRIPT.test(`${id}.jsonl`)) return undefined;
  const projects = join(directory, "projects");
  return entriesOf(projects)
    .map((project) => join(projects, project, `${id}.jsonl`))
    .find((file) => statOf(file));
}

/** The id of the conversation that `--continue` would pick in this folder. */
export function latestConversation(
  directories: readonly string[],
  cwd: string,
): string | undefined {
  const [latest] = newestFirst(directories.flatMap((directory) => transcriptsIn(directory, cwd)));
  return latest && basename(latest, ".jsonl");
}

/** The ids of this folder's conversations that both accounts have, and that went on under `from`. */
export function conversationsAhead(from: string, to: string, cwd: string): string[] {
  return transcriptsIn(from, cwd)
    .filter((file) => isAhead(file, from, to))
    .map((file) => basename(file, ".jsonl"));
}

function transcriptsIn(directory: string, cwd: string): string[] {
  const folder = join(directory, "projects", canonical(cwd).replaceAll(/[^a-z\d]/gi, "-"));
  return entriesOf(folder)
    .filter((name) => TRANSCRIPT.test(name))
    .map((name) => join(folder, name));
}

/** Plans the copy of a conversation, with its subagents' folder, to another account. */
export function planMove(id: string, from: string, to: string): () => void {
  const source = findTranscript(from, id);
  if (!source) return () => {};

  const target = join(to, relative(from, source));
  const copyTranscript = planCopy(source, target);
  const folderOf = (transcript: string): string => transcript.slice(0, -".jsonl".length);
  return () => {
    copyTranscript();
    if (statOf(folderOf(source)))
      cpSync(folderOf(source), folderOf(target), { recursive: true, force: false });
  };
}
