import { cpSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { canonical, entriesOf, statOf } from "#main/system/files.ts";
import { newestFirst, planCopy } from "../copy-conversation.ts";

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
  const project = canonical(cwd).replaceAll(/[^a-z\d]/gi, "-");
  const files = directories
    .map((directory) => join(directory, "projects", project))
    .flatMap((folder) =>
      entriesOf(folder)
        .filter((name) => TRANSCRIPT.test(name))
        .map((name) => join(folder, name)),
    );
  const [latest] = newestFirst(files);
  return latest && basename(latest, ".jsonl");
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
