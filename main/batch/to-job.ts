import { basename, dirname, join, resolve } from "node:path";
import { pick } from "es-toolkit";
import { providerOf } from "#main/providers/providers.ts";
import { accountById } from "#main/quota/accounts/accounts.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import { budgetNamed } from "#main/spend/budgets.ts";
import { expandHome } from "#main/system/environment.ts";
import { canonical, statOf } from "#main/system/files.ts";
import type { BatchSpec, Target } from "#shared/operations/batches.ts";
import { invalidInput, OperationError } from "#shared/operations/errors.ts";
import type { AccountId } from "#shared/quota/account.ts";
import type { ProviderId } from "#shared/quota/provider.ts";
import { findBatch, refuseIfRunning } from "./batches.ts";
import { compileChecks } from "./checks.ts";
import { checkOutFile } from "./files/out-file.ts";
import { contextVariables, type Job, missingSecret } from "./job.ts";
import { baseAddress, isSameEndpoint } from "./targets/endpoint-address.ts";
import { targetName } from "./targets/target-name.ts";

/** Checks all that can be checked without reading the items, and pins down what depends on this process. */
export async function toJob(store: ScanningStore, spec: BatchSpec): Promise<Job> {
  const { db, env } = store;
  // No shell has expanded a path that was typed into the window.
  const pathIn = (folder: string, path: string): string => resolve(folder, expandHome(path, env));
  const file = pathIn(pathIn(".", spec.cwd ?? "."), spec.file);
  const cwd = pathIn(".", spec.cwd ?? dirname(file));
  const out = pathIn(cwd, spec.out);
  const target = resolveTarget(store, spec.target);
  const reroute = spec.reroute && resolveTarget(store, spec.reroute);
  const targets = reroute ? [target, reroute] : [target];
  if (spec.keep > 0 && targets.every(({ endpoint }) => endpoint)) {
    throw invalidInput([
      { field: "keep", message: "is for a subscription's gauges, and an endpoint has none" },
    ]);
  }

  const job: Job = {
    ...spec,
    target,
    targetName: targetName(store, target),
    reroute,
    cwd,
    hashedEndpoint:
      target.endpoint && hashedSpelling(target.endpoint, findBatch(db, spec.job)?.spec),
    file,
    // The file is replaced as a whole, which must not replace a link to it.
    out: statOf(out)?.isFile() ? canonical(out) : join(canonical(dirname(out)), basename(out)),
    schema: spec.schema && pathIn(cwd, spec.schema),
    variables: pick(env, contextVariables(env)),
    secrets: targets.flatMap(({ keyEnv, provider }) => {
      const inheritable =
        provider && spec.allowApiKey ? providerOf(provider).layout.credentialVariables : [];
      return keyEnv ?? inheritable.filter((name) => env[name]);
    }),
  };

  if (!statOf(job.file)) throw new OperationError("not-found", `There is no file ${job.file}.`);
  const missing = missingSecret(job, env);
  if (missing)
    throw new OperationError(
      "invalid",
      `The variable ${missing}, which should hold the key, is not set.`,
    );
  refuseIfRunning(db, job.job);
  checkOutFile(db, job);
  await compileChecks(job, env);
  return job;
}

/** Results stay valid under any spelling of one address, also those from before there was one spelling. */
function hashedSpelling(endpoint: string, earlier: Job | undefined): string {
  const before = earlier?.hashedEndpoint ?? earlier?.target.endpoint;
  return before && isSameEndpoint(before, endpoint) ? before : baseAddress(endpoint);
}

function resolveTarget(store: ScanningStore, target: Target): Target {
  const account = target.account === undefined ? undefined : accountById(store, target.account);
  const provider =
    target.provider === undefined ? account?.provider : providerOf(target.provider).id;
  if (account && account.provider !== provider) {
    throw invalidInput([
      { field: "account", message: `"${account.id}" is not an account of ${provider}` },
    ]);
  }
  return {
    ...target,
    provider,
    account: account?.id,
    model: target.model ?? (provider && modelOfPlan(store, provider, account?.id)),
    budget: target.budget && budgetNamed(store.db, target.budget).name,
  };
}

/** Where the model chooses the plan, the CLI's default might bill a key. */
function modelOfPlan(
  store: ScanningStore,
  id: ProviderId,
  account: AccountId | undefined,
): string | undefined {
  const { providers, accounts } = survey(store, [providerOf(id)]);
  // The first plan, not the one with most room: a rerun must come to the same model.
  const plan = account ?? accounts.find(({ reading }) => reading)?.id ?? accounts[0]?.id;
  return plan && providers[0]?.plans?.modelOn(plan, providers[0].models);
}
