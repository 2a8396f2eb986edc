import { statOf } from "#main/system/files.ts";
import type { CommandLine } from "../command-line.ts";
import { newestFirst } from "../conversation-files.ts";
import type { Resumption } from "../conversations.ts";
import {
  type LatestConversation,
  latestIfSince,
  type LatestWanted,
  type Origin,
  type Resumed,
} from "../history/history.ts";
import type { Invocation } from "../launch-syntax.ts";
import { parse, subcommandOf } from "./arguments.ts";
import { stampOf } from "./history-read.ts";
import { resumedTranscript } from "./resumed.ts";
import { isId, transcripts, wasHeadless } from "./transcripts.ts";

export { read } from "./history-read.ts";
export { write } from "./history-write.ts";

const RESUMING_FLAGS =
  "--resume --continue --session-id --fork-session --allow-account-switch".split(" ");

/** At three bytes a token, 60 % of a window of 200,000 tokens, or 30 % of one of a million. */
export function roomOf(model: string | null): number {
  return model?.toLowerCase().endsWith("[1m]") ? 900_000 : 360_000;
}

export function changedAt(directory: string, id: string): number {
  return statOf(transcripts.find(directory, id)?.log ?? "")?.mtimeMs ?? 0;
}

export function has(directory: string, id: string): boolean {
  return transcripts.find(directory, id) !== undefined;
}

export function latest(
  directory: string,
  cwd: string,
  wanted: LatestWanted,
): LatestConversation | null {
  const found = newestFirst(transcripts.list(directory, cwd)).find(
    (each) => wanted.headless || !wasHeadless(each),
  );
  if (!found) return null;
  return latestIfSince({ id: found.id, changedAt: statOf(found.log)?.mtimeMs ?? 0 }, wanted);
}

export function originOf(directory: string, id: string): Origin | null {
  const found = transcripts.find(directory, id);
  return (found && stampOf(found.log)?.origin) ?? null;
}

export function resume(invocation: Invocation, id: string, prompt: string | null): Resumption {
  const flags = freshFlags(parse(invocation));
  return { args: ["--resume", id, ...flags, ...(prompt === null ? [] : ["--", prompt])] };
}

export function resumedBy(invocation: Invocation, directory: string): Resumed | null {
  const line = parse(invocation);
  const wanted = line.value("--resume") ?? "";
  const id = isId(wanted) ? wanted : resumedTranscript(invocation, [directory])?.id;
  if (!id || subcommandOf(line)) return null;
  return { id, prompt: line.words[0] ?? null, rest: { ...invocation, args: freshFlags(line) } };
}

function freshFlags({ flags }: CommandLine): string[] {
  return flags.filter(({ name }) => !RESUMING_FLAGS.includes(name)).flatMap(({ text }) => text);
}
