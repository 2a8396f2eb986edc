import type { Core } from "#main/app/core.ts";
import type { Call } from "#shared/operations/table.ts";

/** Hosts the core for one command. It is loaded here, so that `run` and `--help` never pay for it. */
export async function withCore<T>(work: (call: Call, core: Core) => Promise<T>): Promise<T> {
  const { call, core } = (await import("./command-core.ts")).openCommandCore();
  try {
    return await work(call, core);
  } finally {
    await core.close();
  }
}

/** One operation, for a command that needs no more. */
export const callOnce: Call = (name, input) => withCore((call) => call(name, input));
