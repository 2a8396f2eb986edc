import { isTerminal } from "../say.ts";

/**
 * The signals that end this command. A closed terminal is one only if the command writes to it.
 * Node undoes what `nohup` sets, so that is the way to tell, and a hang-up is then ignored.
 */
export function endingSignals(): NodeJS.Signals[] {
  if (isTerminal("stdout") || isTerminal("stderr")) return ["SIGINT", "SIGTERM", "SIGHUP"];
  process.on("SIGHUP", () => {});
  return ["SIGINT", "SIGTERM"];
}

/** Settles at Ctrl-C, a request to end or a closed terminal. The same signal again is not caught. */
export function untilInterrupted(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of endingSignals()) process.once(signal, () => resolve());
  });
}
