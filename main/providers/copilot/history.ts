import { statOf } from "#main/system/files.ts";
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
import { argsWithout, isHeadless, parse, RESUMING_FLAGS, workingFolder } from "./arguments.ts";
import { stampOf } from "./history-read.ts";
import { copilotSessions, resumedIn } from "./sessions.ts";

export { read } from "./history-read.ts";
export { write } from "./history-write.ts";

const PROMPT_FLAGS = ["--prompt", "--interactive"];

/** At three bytes a token, 60 % of the 128,000 tokens that its smaller models take. */
export function roomOf(): number {
  return 230_000;
}

export function has(directory: string, id: string): boolean {
  return copilotSessions.find(directory, id) !== undefined;
}

export function changedAt(directory: string, id: string): number {
  return statOf(copilotSessions.find(directory, id)?.log ?? "")?.mtimeMs ?? 0;
}

/** The CLI continues a headless run's conversation as it does any other. */
export function latest(
  directory: string,
  cwd: string,
  wanted: LatestWanted,
): LatestConversation | null {
  const id = newestFirst(copilotSessions.list(directory, cwd))[0]?.id;
  return id ? latestIfSince({ id, changedAt: changedAt(directory, id) }, wanted) : null;
}

export function originOf(directory: string, id: string): Origin | null {
  const found = copilotSessions.find(directory, id);
  return (found && stampOf(found.log)?.origin) ?? null;
}

export function resume(invocation: Invocation, id: string, prompt: string | null): Resumption {
  const line = parse(invocation);
  const flag = isHeadless(line, invocation) ? "--prompt" : "--interactive";
  // Piped input is added to the last argument, so an empty prompt stays.
  const asked = prompt !== null || line.has("--prompt") ? [`${flag}=${prompt ?? ""}`] : [];
  const flags = argsWithout(parse(afresh(invocation)), "--prompt");
  return { args: [`--resume=${id}`, ...flags, ...asked] };
}

export function resumedBy(invocation: Invocation, directory: string): Resumed | null {
  const line = parse(invocation);
  const id = resumedIn([directory], line, workingFolder(line, invocation.cwd))?.id;
  if (!id || line.words.length > 0) return null;
  const prompt = line.value("--prompt") ?? line.value("--interactive");
  return { id, prompt, rest: afresh(invocation) };
}

/** With no prompt and no conversation. An empty `--prompt` is all that keeps it headless. */
export function afresh(invocation: Invocation): Invocation {
  const line = parse(invocation);
  const flags = argsWithout(line, ...RESUMING_FLAGS, ...PROMPT_FLAGS, "--name");
  return { ...invocation, args: line.has("--prompt") ? [...flags, "--prompt="] : flags };
}
