import { type ProcessMark, thisProcess } from "#main/system/process-mark.ts";
import { RUN_OPTION_DEFAULTS } from "#shared/agents/defaults.ts";
import type { RunOptions } from "#shared/agents/definitions.ts";
import type { Cause, RunStatus } from "#shared/agents/vocabulary.ts";
import type { RunStep, RunSummary } from "#shared/operations/agents.ts";
import type { AccountId } from "#shared/quota/account.ts";
import type { Origin } from "#shared/rules/vocabulary.ts";
import { toIso } from "#shared/time.ts";
import type { Defaults } from "#shared/with-defaults.ts";

export interface Work extends RunOptions {
  agentIds: string[];
  brief: string;
  payload: string | null;
  occasion: string | null;
}

export interface Order {
  /** The trigger or team. No two runs of one subject overlap. */
  subject: string;
  projectId: string;
  triggerId: string | null;
  title: string;
  cause: Cause;
  /** The rules that led to it, first to last. */
  chain: string[];
  work: Work;
}

export interface Run extends Omit<Order, "work"> {
  id: number;
  origin: Origin;
  status: RunStatus;
  message: string | null;
  startedAt: number;
  endedAt: number | null;
  retryAt: number | null;
  agentsStarted: number;
  agentsInAll: number;
  skipped: number;
  /** The process that carries it out, since when, and its latest agent. */
  holder: {
    pid: number;
    since: number;
    mark?: ProcessMark;
    agentPid?: number;
    agentMark?: ProcessMark;
    accountId?: AccountId | null;
  };
  stopAskedAt: number | null;
}

/** What a new run starts with, and what one from an earlier version has for a field that it lacks. */
export const NEW_RUN: Defaults<
  Run,
  | "id"
  | "status"
  | "subject"
  | "projectId"
  | "title"
  | "cause"
  | "origin"
  | "startedAt"
  | "agentsInAll"
  | "holder"
> = {
  triggerId: null,
  chain: [],
  message: null,
  endedAt: null,
  retryAt: null,
  agentsStarted: 0,
  skipped: 0,
  stopAskedAt: null,
};

export const WORK_DEFAULTS: Defaults<Work, "agentIds" | "brief"> = {
  ...RUN_OPTION_DEFAULTS,
  payload: null,
  occasion: null,
};

export const STEP_DEFAULTS: Defaults<RunStep, "agent" | "placement" | "startedAt"> = {
  answer: "",
  log: "",
  endedAt: null,
};

export const ownedByThisProcess = (): Run["holder"] => ({ ...thisProcess(), since: Date.now() });

export function summaryOf(run: Run): RunSummary {
  const { startedAt, endedAt, retryAt } = run;
  return { ...run, startedAt: toIso(startedAt), endedAt: toIso(endedAt), retryAt: toIso(retryAt) };
}
