import { join } from "node:path";
import { maxBy, memoize } from "es-toolkit";
import { z } from "zod";
import { without } from "#main/system/environment.ts";
import { entriesOf, readText } from "#main/system/files.ts";
import { commandsUnder } from "../background-commands.ts";
import type { ConversationWatcher, WatchedAgent } from "../conversations.ts";
import { CannotFollow, type Invocation } from "../launch-syntax.ts";
import { parseJson } from "../replies.ts";
import { followShownQueue } from "../shown-queue.ts";
import { argsWithout, parse, RESUMING_FLAGS, workingFolder } from "./arguments.ts";
import { isTrusted } from "./config.ts";
import { redirect } from "./redirect.ts";
import { followSession, type RunSoFar } from "./run-so-far.ts";
import { copilotSessions, cwdOf, folderOf, LOG, resumedIn } from "./sessions.ts";
import { ALLOW_ALL_VARIABLE } from "./variables.ts";

/** What the account's interactive agents keep in `open-sessions-state.json`, by conversation. */
const OpenSessions = z.record(
  z.string(),
  z.object({ refreshedAt: z.string(), working: z.boolean() }).optional().catch(undefined),
);

interface Session {
  id: string;
  /** The processes that have marked it. One that was resumed gets its mark with its first turn. */
  pids: number[];
  activeAt: number;
  isWorking: boolean;
}

/** These chose or made the conversation and its folder, which now exist. */
const OPENING_FLAGS = [...RESUMING_FLAGS, "--interactive", "--name", "--worktree", "--fleet", "-C"];
const MODEL_FLAGS = ["--model", "--reasoning-effort"];
const MODE_FLAGS = ["--mode", "--plan", "--autopilot"];
const ALLOWING_FLAGS = ["", "-tools", "-paths", "-urls"].map((kind) => `--allow-all${kind}`);

export const files = copilotSessions;

export function trusts(invocation: Invocation, directory: string): boolean {
  return isTrusted(directory, workingFolder(parse(invocation), invocation.cwd));
}

export function watch(agent: WatchedAgent): ConversationWatcher {
  const { invocation, directory, startedAt } = agent;
  const line = parse(invocation);
  const queuedAfter = followShownQueue(agent, queueIn);
  const follower = memoize((id: string) =>
    followSession(join(folderOf(directory, id), LOG), startedAt),
  );
  const resumedId = resumedIn([directory], line, workingFolder(line, invocation.cwd))?.id;
  let pid: number | undefined;
  let session: Session | undefined;
  let hasOpened = false;

  const stored = () => session && copilotSessions.find(directory, session.id);
  const runSoFar = (): RunSoFar | undefined => session && follower(session.id)();
  const asItIs = (): Invocation => {
    const conversation = stored();
    const cwd = (conversation && cwdOf(conversation)) ?? workingFolder(line, invocation.cwd);
    const args = argsWithout(line, ...OPENING_FLAGS);
    return withChoices({ ...invocation, args, cwd }, runSoFar());
  };

  return {
    look() {
      const open = openSessions(agent);
      // The nearest process that has any. One further down would be the agent's own child.
      pid = agent.processes().find((each) => open.some(({ pids }) => pids.includes(each)));
      const isOurs = ({ id, pids }: Session): boolean =>
        id === resumedId || pids.includes(pid ?? 0);
      const sessions = open.filter(isOurs);
      session = maxBy(sessions, ({ activeAt }) => activeAt) ?? session;
      const run = runSoFar();
      // It has a conversation before it asks about trust.
      hasOpened ||= run !== undefined && (run.promptedAt > 0 || agent.screen() !== null);
      if (!run || !hasOpened || sessions.length === 0) return null;

      const { promptedAt, outcome, model, effort } = run;
      const owesFirstPrompt = promptedAt === 0 && /^[^/!]/.test(line.value("--interactive") ?? "");
      // At a rate limit it offers another model, and counts that question as work.
      const atWork = sessions.filter((each) => each !== session || outcome?.kind !== "limit");
      const isBusy = run.isBusy || atWork.some(({ isWorking }) => isWorking) || owesFirstPrompt;
      return {
        conversationId: stored()?.id ?? null,
        isBusy,
        queued: queuedAfter({ isBusy, turnsBegun: run.turnsBegun }),
        // After `/new` or `/resume` it holds several, and a switch between them is not written down.
        isRecorded: open.filter((each) => isOurs(each) || each.pids.length === 0).length === 1,
        promptedAt,
        outcome,
        model,
        effort,
      };
    },

    backgroundCommands: () => commandsUnder(pid, { inShells: true }),

    resume(to, prompt) {
      if (line.has("--remote"))
        throw new CannotFollow("--remote ties the conversation to this account");

      const id = stored()?.id;
      const now = asItIs();
      // A conversation keeps its model and its mode. A flag could name an effort that the model lacks.
      const kept = id ? argsWithout(parse(now), ...MODEL_FLAGS, ...MODE_FLAGS) : now.args;
      const args = [
        ...(id ? [`--resume=${id}`] : []),
        ...kept,
        ...(prompt === null ? [] : [`--interactive=${prompt}`]),
      ];
      const env = id ? without(now.env, ["COPILOT_MODEL"]) : now.env;
      return { cwd: now.cwd, env, ...redirect({ ...now, args, env }, { from: directory, to }) };
    },

    afresh: asItIs,
  };
}

/** The command line with what the user has chosen since it was typed. */
function withChoices(invocation: Invocation, run: RunSoFar | undefined): Invocation {
  const { model = null, effort = null, mode = null, allowsAll = null } = run ?? {};
  let { args, env } = invocation;
  const replace = (old: string[], ...flags: string[]): void => {
    args = [...flags, ...argsWithout(parse({ args }), ...old)];
  };
  if (model) replace(MODEL_FLAGS, `--model=${model}`, ...(effort ? [`--effort=${effort}`] : []));
  if (mode) replace(MODE_FLAGS, `--mode=${mode}`);
  if (allowsAll !== null) replace(ALLOWING_FLAGS, ...(allowsAll ? ["--allow-all"] : []));
  if (allowsAll === false) env = without(env, [ALLOW_ALL_VARIABLE]);
  return { ...invocation, args, env };
}

/** The conversations that any of the account's agents has opened since ours started. */
function openSessions({ directory, startedAt }: WatchedAgent): Session[] {
  const open = parseJson(OpenSessions, readText(join(directory, "open-sessions-state.json"))) ?? {};
  return Object.entries(open).flatMap(([id, state]) => {
    const activeAt = Date.parse(state?.refreshedAt ?? "");
    if (!state || !(activeAt >= startedAt)) return [];
    const marks = entriesOf(folderOf(directory, id));
    const pids = marks.flatMap((name) => /^inuse\.(\d+)\.lock$/.exec(name)?.[1] ?? []).map(Number);
    return { id, pids, activeAt, isWorking: state.working };
  });
}

/** A message that steers the turn is marked as pending. Those for later turns are counted. */
function queueIn(rows: string[]): string[] {
  return rows.flatMap((row) => {
    const queued = Number(/^ {0,2}Queued \((\d{1,3})\)/.exec(row)?.[1] ?? 0);
    return Array.from({ length: /^ +└ \[pending/.test(row) ? 1 : queued }, () => row);
  });
}
