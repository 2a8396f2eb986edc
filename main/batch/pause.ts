import { setTimeout as sleep } from "node:timers/promises";

/** Sleeps, but no longer than until the signal. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}
