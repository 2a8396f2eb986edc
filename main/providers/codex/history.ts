import { attempt, partition } from "es-toolkit";
import { statOf } from "#main/system/files.ts";
import type { Flag } from "../command-line.ts";
import type { Resumption } from "../conversations.ts";
import {
  type LatestConversation,
  latestIfSince,
  type LatestWanted,
  type Origin,
  type Resumed,
} from "../history/history.ts";
import type { Invocation } from "../launch-syntax.ts";
import { parse } from "./arguments.ts";
import { workingFolder } from "./config.ts";
import { backEndOf } from "./history-back-end.ts";
import { lastFileOf, segmentsOf, stampIn } from "./history-segments.ts";
import { idNamed, isId, latestId, rollouts } from "./rollouts.ts";

export { read } from "./history-read.ts";
export { write } from "./history-write.ts";

const RESUMING_FLAGS = ["--last", "--all", "--include-non-interactive"];

/** At three bytes a token, about 60 % of the 258,400 tokens that the CLI's models have at least. */
export function roomOf(): number {
  return 450_000;
}

export function changedAt(directory: string, id: string): number {
  return statOf(lastFileOf(directory, id) ?? "")?.mtimeMs ?? 0;
}

export function has(directory: string, id: string): boolean {
  return rollouts.find(directory, id) !== undefined;
}

export function latest(
  directory: string,
  cwd: string,
  wanted: LatestWanted,
): LatestConversation | null {
  const backEnd = backEndOf({ args: [], cwd }, directory);
  const id = latestId([directory], { cwd, includesHeadless: wanted.headless, backEnd });
  if (!id) return null;
  return latestIfSince({ id, changedAt: changedAt(directory, id) }, wanted);
}

export function originOf(directory: string, id: string): Origin | null {
  return stampIn(attempt(() => segmentsOf(directory, id))[1] ?? [])?.origin ?? null;
}

export function resume(invocation: Invocation, id: string, prompt: string | null): Resumption {
  const { line, headless } = parse(invocation);
  // At a resume, the terminal at times forgets to send a prompt from its command line.
  if (!headless) return { args: ["resume", id, ...typed(line.flags)], promptToType: prompt };

  // `exec` takes its own flags only before `resume`, which a list of images would swallow.
  const [images, flags] = partition(line.flags, ({ name }) => name === "--image");
  const words = ["--", id, ...(prompt === null ? [] : [prompt])];
  return { args: ["exec", ...typed(flags), "resume", ...typed(images), ...words] };
}

export function resumedBy(invocation: Invocation, directory: string): Resumed | null {
  const { line, action, headless, operands } = parse(invocation);
  if (action !== "resume" && action !== "fork") return null;

  const [wanted = "", prompt = null] = line.has("--last") ? ["", ...operands] : operands;
  const id = line.has("--last")
    ? latestId([directory], {
        cwd: line.has("--all") ? null : workingFolder(line, invocation.cwd),
        includesHeadless: headless || line.has("--include-non-interactive"),
        backEnd: backEndOf(invocation, directory),
      })
    : (idNamed(directory, wanted) ?? wanted);
  if (!id || !isId(id)) return null;

  const flags = line.flags.filter(({ name }) => !RESUMING_FLAGS.includes(name));
  const args = [...(headless ? ["exec"] : []), ...typed(flags)];
  return { id, prompt: headless && prompt === "-" ? null : prompt, rest: { ...invocation, args } };
}

function typed(flags: readonly Flag[]): string[] {
  return flags.flatMap(({ text }) => text);
}
