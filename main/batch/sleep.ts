import { setTimeout } from "node:timers/promises";

/** No longer than until the signal, which is no failure. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return setTimeout(ms, undefined, { signal }).catch(() => {});
}
