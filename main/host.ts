import { SECOND } from "#shared/time.ts";
import { judgeReadings } from "./alerts/judge-readings.ts";
import type { Core } from "./core.ts";
import { createPoller } from "./scanner/poll.ts";
import { prune } from "./store/prune.ts";

const ROUND_EVERY = 10 * SECOND;

export interface Host {
  /** Look now, as after sleep. */
  wake(): void;
  /** What stopping would end, in words. */
  busyWith(): string[];
  stop(): Promise<void>;
}

/**
 * The work that needs a long-lived process. Each round asks the store and the wall clock what is
 * due, so sleep, a changed clock and a second host need no handling of their own.
 */
export function startHost(core: Core): Host {
  const duties = [
    createPoller(core),
    () => void judgeReadings(core),
    () => prune(core, Date.now()),
  ];
  const round = (): void => {
    for (const duty of duties) {
      try {
        duty();
      } catch (error) {
        core.report(error);
      }
    }
  };

  const timer = setInterval(round, ROUND_EVERY);
  const unsubscribe = core.events.on("changed", round);
  round();

  return {
    wake: round,
    busyWith: () => [],
    async stop() {
      clearInterval(timer);
      unsubscribe();
      await core.scanner.stop();
    },
  };
}
