import { basename, dirname, join } from "node:path";
import { canonical, entriesOf, statOf } from "#main/system/files.ts";
import { hasEnded } from "#main/system/process-mark.ts";
import type { ConversationFiles, StoredConversation } from "../conversation-files.ts";
import { bytesAt } from "../limit-traces.ts";
import { jsonSettings } from "../settings-files.ts";
import { composed } from "./state-file.ts";

const TRANSCRIPT = /^[\da-f-]{36}\.jsonl$/i;

const MAX_NAME = 200;
/** A transcript can be of hundreds of MB. The CLI itself looks only at its two ends. */
export const ROW_IS_WITHIN = 2 * 1024 * 1024;

export const transcripts = {
  folder: "projects",

  list: (directory, cwd?) =>
    (cwd === undefined ? projectsIn(directory) : [projectFolder(directory, cwd)]).flatMap(
      (project) =>
        entriesOf(project)
          .filter((name) => TRANSCRIPT.test(name))
          .map((name) => ({ id: basename(name, ".jsonl"), log: join(project, name) })),
    ),

  find(directory, id) {
    if (!isId(id)) return undefined;
    return projectsIn(directory)
      .map((project) => ({ id, log: join(project, `${id}.jsonl`) }))
      .find(({ log }) => statOf(log));
  },

  // Its subagents, and the earlier forms of files that `/rewind` puts back.
  companionsOf: ({ id, log }, directory) => [
    join(dirname(log), id),
    join(directory, "file-history", id),
  ],

  openIn: (directory) =>
    entriesOf(join(directory, "sessions")).flatMap((name) => {
      const file = join(directory, "sessions", name);
      const { pid, sessionId } =
        jsonSettings<{ pid: number; sessionId: string }>(file).settings ?? {};
      return pid && sessionId && !hasEnded(pid) ? [sessionId] : [];
    }),
} satisfies ConversationFiles;

export function isId(text: string): boolean {
  return TRANSCRIPT.test(`${text}.jsonl`);
}

/** Where the conversations and the memory of a working folder are. */
export function projectFolder(directory: string, cwd: string): string {
  return join(directory, "projects", projectName(canonical(cwd)));
}

export function projectName(path: string): string {
  const folder = composed(path);
  const name = folder.replaceAll(/[^a-zA-Z\d]/g, "-");
  if (name.length <= MAX_NAME) return name;

  const hash = folder
    .split("")
    .reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, MAX_NAME)}-${Math.abs(hash).toString(36)}`;
}

/** An interactive `--continue` passes over those that `-p` began. */
export function wasHeadless({ log }: StoredConversation): boolean {
  return (
    /"entrypoint":"([^"]*)"/
      .exec(bytesAt("start", log, ROW_IS_WITHIN).toString())?.[1]
      ?.startsWith("sdk-") ?? false
  );
}

/** What `--name` or `/rename` last called it, as JSON spells it. */
export function isNamed({ log }: StoredConversation, name: string): boolean {
  const titles = (["start", "end"] as const).flatMap(
    (end) =>
      bytesAt(end, log, ROW_IS_WITHIN)
        .toString()
        .match(/(?<="customTitle":)"(?:[^"\\]|\\.)*"/g) ?? [],
  );
  return titles.at(-1)?.toLowerCase() === JSON.stringify(name).toLowerCase();
}

function projectsIn(directory: string): string[] {
  const projects = join(directory, "projects");
  return entriesOf(projects).map((name) => join(projects, name));
}
