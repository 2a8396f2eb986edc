import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import type { Target } from "#shared/operations/batches.ts";
import { type KeptModel } from "../batches.ts";
import { environmentOf, type Job } from "../job.ts";
import type { Deferral, OpenTarget } from "./target.ts";

export async function openTarget(
  store: ScanningStore,
  job: Job,
  target: Target,
  kept?: KeptModel,
): Promise<OpenTarget | Deferral> {
  const env = environmentOf(job, store.env);
  const { endpoint } = target;
  if (endpoint) {
    const { openEndpoint } = await import("./endpoint-target.ts");
    return openEndpoint(job, { ...target, endpoint }, env);
  }
  const { openAgent } = await import("./agent-target.ts");
  return openAgent({ ...store, env }, job, target, kept);
}
