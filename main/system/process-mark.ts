// Process ids are given out again, so whoever stores one stores its mark with it.
import { uptime } from "node:os";
import { MINUTE, SECOND } from "#shared/time.ts";
import { isAlive } from "./processes.ts";
import { system } from "./this-system.ts";

/**
 * Tells a process from any later one with its id. Text names the boot and the tick at which it
 * started, which only Linux tells cheaply. A number is a time by which it had started.
 */
export type ProcessMark = string | number;

export interface MarkedProcess {
  pid: number;
  /** Format 1 stored none. */
  mark?: ProcessMark;
}

/** Start times are rounded, and format 1 noted some just before the start. */
const START_TIME_SLACK = 10 * SECOND;
const ASK_AGAIN_AFTER = MINUTE;

/** Starts no process, so a shim may call it. */
export function markOf(pid: number): ProcessMark {
  return system.processes.identityOf(pid) ?? Date.now();
}

export function thisProcess(): MarkedProcess {
  return { pid: process.pid, mark: markOf(process.pid) };
}

/** Whether no process runs under this id. For an id that we stored, ask `isStillRunning`. */
export function hasEnded(pid: number): boolean {
  return !isAlive(pid) || system.processes.isZombie(pid);
}

/** Whether the very process that was marked still runs. */
export function isStillRunning(pid: number, mark: ProcessMark | undefined): boolean {
  if (hasEnded(pid)) return false;
  if (mark === undefined) return true;
  if (typeof mark === "string") return mark === markOf(pid);

  const startedAt = system.processes.answersCheaply
    ? system.processes.startTimeOf(pid)
    : recordedStartOf(pid, mark);
  return (startedAt ?? Date.now() - uptime() * SECOND) <= mark + START_TIME_SLACK;
}

/** Each answer costs a process, and hosts ask at every round. */
const recordedStarts = new Map<string, number | undefined>();

/** macOS and Windows keep the time of day of a start, and a later change of clock leaves it. */
function recordedStartOf(pid: number, mark: number): number | undefined {
  const key = `${pid} ${mark}`;
  if (!recordedStarts.has(key)) {
    recordedStarts.set(key, system.processes.startTimeOf(pid));
    setTimeout(() => recordedStarts.delete(key), ASK_AGAIN_AFTER).unref();
  }
  return recordedStarts.get(key);
}
