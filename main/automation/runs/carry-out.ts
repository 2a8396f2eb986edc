import { truncate } from "es-toolkit/compat";
import { readAfterFailure } from "#main/launch/limits.ts";
import type { LaunchPlan, PreparedLaunch, Refusal } from "#main/launch/prepare.ts";
import { recordLaunch } from "#main/launch/start.ts";
import { isWorthWaiting, retryTimeOf } from "#main/launch/wait.ts";
import { loadFacts } from "#main/policy/facts.ts";
import { LimitHandler } from "#main/sessions/headless/limit-handler.ts";
import { placementOf } from "#main/sessions/placement.ts";
import type { Store } from "#main/store/store.ts";
import { markOf } from "#main/system/process-mark.ts";
import { messageOf } from "#shared/operations/errors.ts";
import { blockWords } from "#shared/rules/decision-words.ts";
import { formatDuration, MINUTE, toIso } from "#shared/time.ts";
import { type Output, runCaptured } from "./captured-agent.ts";
import { prepareNextAgent, type NextAgent } from "./next-agent.ts";
import { RunLog } from "./run-log.ts";
import type { Work, Run } from "./run.ts";

export type Outcome = Pick<Run, "status" | "message" | "retryAt">;

export interface Watcher {
  /** Aborts, with the reason in words, when the run must stop. */
  signal: AbortSignal;
  onAgentStart(): void;
}

/** Gives each agent that is left its turn. Every one passes the gate, with the run's origin. */
export async function carryOut(store: Store, runId: number, watcher: Watcher): Promise<Outcome> {
  const log = new RunLog(store.db);
  const { signal } = watcher;
  try {
    for (;;) {
      const [run, work] = [log.get(runId), log.workOf(runId)];
      if (!work || run.agentsStarted === run.agentsInAll)
        return { status: "done", message: null, retryAt: null };

      const next = await prepareNextAgent(store, run, work);
      signal.throwIfAborted();
      const { launch } = next;
      if (!launch.plan) {
        recordLaunch(store, launch, null);
        return outcomeOfRefusal(launch, launch.refusal, work);
      }
      await runAgent(store, { run, work }, { ...next, plan: launch.plan }, watcher);
    }
  } catch (error) {
    return signal.aborted
      ? { status: "stopped", message: String(signal.reason), retryAt: null }
      : { status: "failed", message: messageOf(error), retryAt: null };
  }
}

function outcomeOfRefusal(
  launch: PreparedLaunch,
  refusal: Refusal,
  { waitForReset }: Work,
): Outcome {
  if (!isWorthWaiting(launch) || !launch.judgement) {
    const advice =
      refusal.cause === "api-key" ? " Only a trigger that allows API keys may do that." : "";
    return { status: "failed", message: refusal.message + advice, retryAt: null };
  }

  const { decision, facts } = launch.judgement;
  return {
    status: waitForReset ? "waiting" : "blocked",
    message: blockWords(decision, facts, waitForReset ? "run waits for the reset" : "run stopped"),
    retryAt: retryTimeOf(launch),
  };
}

/** Throws unless the agent succeeds, on its own account or wherever a limit sends it. */
async function runAgent(
  store: Store,
  { run, work }: { run: Run; work: Work },
  { agent, launch, plan: first, input }: NextAgent & { plan: LaunchPlan },
  watcher: Watcher,
): Promise<void> {
  const log = new RunLog(store.db);
  const { report, judgement } = launch;
  const timeLimit = work.timeLimitMinutes * MINUTE;
  const overdue = AbortSignal.timeout(Math.round(timeLimit));
  const signal = AbortSignal.any([watcher.signal, overdue]);
  const pinned = judgement?.decision.launch.pinned ?? false;
  const { accountId } = report;
  const limits =
    accountId && !pinned
      ? new LimitHandler(() => store, { ...report, accountId, origin: run.origin })
      : null;
  const startedAt = toIso(Date.now());
  let earlierLog = "";

  for (let plan = first; ;) {
    const place = { ...report, ...limits?.launch, pinned };
    const heading = {
      agent: agent.name,
      placement: placementOf(place, loadFacts(store)),
      startedAt,
    };
    const save = ({ answer, log: own }: Output, endedAt: string | null): void =>
      log.putStep(run.id, run.agentsStarted, {
        ...heading,
        answer,
        log: earlierLog + own,
        endedAt,
      });
    const onStart = (pid: number): void => {
      store.db.transaction(() => {
        if (plan === first) recordLaunch(store, launch, pid);
        save({ answer: "", log: "" }, null);
        const holder = {
          ...run.holder,
          agentPid: pid,
          agentMark: markOf(pid),
          accountId: place.accountId,
        };
        log.update(run.id, { agentsStarted: run.agentsStarted + 1, holder });
      });
      watcher.onAgentStart();
    };

    const followed = await limits?.follow(plan.invocation);
    const invocation = { ...plan.invocation, args: followed?.args ?? plan.invocation.args };
    const { output, failure } = await runCaptured(
      { ...plan, invocation },
      {
        input: plan === first ? input : null,
        signal,
        onStart,
        onOutput: (soFar) => save(soFar, null),
      },
    );
    const interruption =
      (failure && !signal.aborted && followed?.interruptionIn(output.opening)) || null;
    const next = await limits?.afterEnd({ isDone: !failure, interruption }, plan.program);
    if (next?.plan) {
      earlierLog += `${output.log}${next.news}\n`;
      ({ plan } = next);
      continue;
    }

    save(output, toIso(Date.now()));
    watcher.signal.throwIfAborted();
    if (overdue.aborted)
      throw new Error(`${agent.name} was ended at its time limit of ${formatDuration(timeLimit)}.`);
    if (!failure) return;

    if (place.accountId && !followed) await readAfterFailure(store, place.accountId);
    throw new Error(`${agent.name} ${failure}. ${next?.news ?? lastWords(output)}`.trim());
  }
}

/** A CLI gives its reason last: on stdout if it prints anything there, else on stderr. */
function lastWords({ answer, log }: Output): string {
  const text = answer.trim() || log.trim();
  return truncate(text.slice(text.lastIndexOf("\n") + 1), { length: 300 });
}
