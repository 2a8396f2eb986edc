import { reportFailure } from "#main/system/background-task.ts";
import { SECOND } from "#shared/time.ts";
import type { Core } from "./core.ts";

const TICK_EVERY = 10 * SECOND;

export interface Host {
  /** Look now, as after sleep. */
  wake: () => void;
  /** What stopping would end, in words. */
  busyWith(): string[];
  stop(): Promise<void>;
}

/**
 * Runs the core's background tasks. Each tick asks the store and the wall clock what is due, so
 * sleep, a changed clock and a second host need no handling of their own.
 */
export function startHost({ store, tasks, loadAll }: Core, firstTickAfter = 0): Host {
  let isStopped = false;
  const tick = (): void => {
    for (const task of isStopped ? [] : tasks) {
      try {
        task.tick?.();
      } catch (error) {
        reportFailure(error);
      }
    }
  };

  const timer = setInterval(tick, TICK_EVERY);
  const unsubscribe = store.events.on("changed", tick);
  const first = setTimeout(() => void loadAll().catch(reportFailure).then(tick), firstTickAfter);

  return {
    wake: tick,
    busyWith: () => tasks.flatMap((task) => task.busyWith?.() ?? []),
    async stop() {
      isStopped = true;
      clearTimeout(first);
      clearInterval(timer);
      unsubscribe();
      await Promise.all(tasks.map(async (task) => task.stop?.()));
    },
  };
}
