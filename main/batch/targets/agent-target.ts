import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isEqual, pick } from "es-toolkit";
import { namesAccount } from "#main/launch/folders.ts";
import { hostEnvironment } from "#main/launch/host-environment.ts";
import type { LaunchRequest, Task } from "#main/launch/launch-request.ts";
import { type PreparedLaunch, prepareLaunch, type Refusal } from "#main/launch/prepare.ts";
import { makeReady, recordLaunch } from "#main/launch/start.ts";
import { isWorthWaiting, retryTimeOf } from "#main/launch/wait.ts";
import { CannotFollow } from "#main/providers/launch-syntax.ts";
import type { Provider } from "#main/providers/provider.ts";
import { providerOf, PROVIDERS } from "#main/providers/providers.ts";
import {
  accountById,
  directoryNamedBy,
  directoryOf,
  environmentFor,
} from "#main/quota/accounts/accounts.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import { NO_USAGE, saysTooLarge } from "#shared/admission/answer.ts";
import type { Target } from "#shared/operations/batches.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { DecisionReport } from "#shared/operations/launches.ts";
import type { Account } from "#shared/quota/account.ts";
import { refusalOf } from "#shared/quota/reading.ts";
import type { OwnSignIn } from "#shared/rules/decision.ts";
import { ruleTitle } from "#shared/rules/sentence.ts";
import { MINUTE } from "#shared/time.ts";
import { accountState, mayBillFor } from "../account-gauges.ts";
import type { KeptModel } from "../batches.ts";
import type { Job } from "../job.ts";
import { GaugeMeter } from "../meters/gauge-meter.ts";
import { gaugesOfAccount } from "../meters/gauge-source.ts";
import { targetName } from "./target-name.ts";
import { type Deferral, type OpenTarget, planAgain } from "./target.ts";

/** An agent CLI sends its own instructions with every item. */
const OVERHEAD_TOKENS = 12_000;
const LOOK_AGAIN_AFTER = 15 * MINUTE;

/** Asks the launch rules where a scheduled launch would go, and makes ready to work there. */
export async function openAgent(
  store: ScanningStore,
  job: Job,
  target: Target,
  kept: KeptModel | undefined,
): Promise<OpenTarget | Deferral> {
  const cwd = job.tools === "none" ? emptyFolder(store) : job.cwd;
  const request = await requestFor(
    store,
    job,
    { ...target, ...(kept && { ...kept, model: kept.model ?? undefined }) },
    cwd,
  );
  const launch = await prepareLaunch(store, request);
  const { report, judgement } = launch;
  const announce = (): void => recordLaunch(store, launch, null);

  const ruled = deferralBy(launch, kept);
  if (ruled) return { ...ruled, announce };
  if (launch.refusal) throw errorOf(launch.refusal);

  const [first] = judgement?.decision.steps ?? [];
  if (first?.isForFolder && target.account !== undefined) {
    const message = `${target.account} is not among the accounts of ${judgement?.decision.launch.folder?.folder}.`;
    throw new OperationError("invalid", message);
  }

  const provider = providerOf(report.provider);
  const { ownSignIn, accountId: ownAccountId } = judgement?.decision.launch ?? {};
  const accountId = ownSignIn?.kind === "key" ? ownAccountId : report.accountId;
  if (!accountId) throw new OperationError("invalid", whyUnwatched(provider, report, ownSignIn));

  const account = accountById(store, accountId);
  const directory = directoryOf(account, store.env);
  makeReady(launch.plan);
  // A rule that allows it may have sent the work to a key, which the job must allow too.
  const isBilled = provider.launch.read(launch.plan.invocation, directory)?.ownSignIn;
  const gauges = isBilled
    ? paying(job, account)
    : await meterFor(store, job, account, report.model);
  if (gauges && !(gauges instanceof GaugeMeter)) return gauges;

  const batchTarget = await provider.loadBatchTarget();
  let { plan } = launch;
  return {
    billing: { provider: provider.id, account: account.id, model: report.model },
    place: {
      name: targetName(store, {
        provider: provider.id,
        account: account.id,
        model: report.model ?? undefined,
      }),
      rule: rulesBehind(launch),
    },
    takesCap: false,
    keeps: pick(report, ["provider", "model"]),
    gauges,
    overhead: OVERHEAD_TOKENS,
    announce,
    async recheck() {
      const latest = await prepareLaunch(store, request);
      if (!latest.plan || !isEqual(placeOf(latest.report), placeOf(report)))
        return planAgain(latest.report.summary);
      ({ plan } = latest);
      return null;
    },
    async ask(prompt, signal) {
      const call = { ...plan.invocation, program: plan.program, signal, directory, prompt };
      const answer = await batchTarget.ask({ ...call, model: report.model });
      if (answer.fault && saysTooLarge(answer.message))
        return { ...answer, fault: "unfit", usage: answer.usage ?? NO_USAGE };
      // A throttle names no reset, and says nothing about the quota.
      if (answer.fault === "limit" && (answer.resetsAt || answer.isSpent) && gauges) {
        const hit = { at: Date.now(), window: null, resetsAt: answer.resetsAt ?? null };
        new ScanRecords(store.db).noteLimit(account.id, hit);
      }
      return answer;
    },
  };
}

/** The account is chosen as a shell would choose it, not pinned, so that the rules still apply. */
async function requestFor(
  store: ScanningStore,
  job: Job,
  target: Target,
  cwd: string,
): Promise<LaunchRequest> {
  const provider = providerOf(target.provider ?? "");
  const account = target.account === undefined ? null : accountById(store, target.account);
  const host = hostEnvironment(store, "scheduled");
  const keys = job.allowApiKey ? pick(host, provider.layout.credentialVariables) : {};
  const own =
    account?.provider === provider.id ? { ...environmentFor(account, host), ...keys } : host;

  const task = await taskOf(job);
  const batchTarget = await provider.loadBatchTarget();
  const said = batchTarget.command(job.tools, directoryNamedBy(provider, own));
  const terminal = { stdin: false, stdout: false };
  const blank = { args: said.args, env: { ...own, ...said.env }, cwd, terminal };
  const choice = { model: target.model ?? null, effort: target.effort ?? null };
  const { args, env = blank.env, prepare } = provider.launch.withModel(blank, choice);
  return {
    provider,
    invocation: { ...blank, args, env },
    preparations: prepare ? [prepare] : [],
    task,
    places: [job.cwd, dirname(job.file)],
    namesAccount: account !== null || namesAccount(provider, own),
    origin: "scheduled",
    pin: null,
    refusesKeys: !job.allowApiKey,
  };
}

async function taskOf({ tools }: Job): Promise<Task> {
  const batchTargets = await Promise.all(PROVIDERS.map((provider) => provider.loadBatchTarget()));
  return {
    usesTools: tools !== "none",
    commandFor(provider, directory) {
      try {
        const said = batchTargets[PROVIDERS.indexOf(provider)]?.command(tools, directory);
        if (said) return said;
      } catch (error) {
        if (!(error instanceof OperationError)) throw error;
      }
      throw new CannotFollow(`${provider.name} cannot be held to --tools ${tools}`);
    },
  };
}

function errorOf({ cause, message }: Refusal): OperationError {
  if (cause === "not-installed") return new OperationError("unavailable", message);
  const advice = cause === "api-key" ? " --allow-api-key allows that." : "";
  return new OperationError("invalid", message + advice);
}

function whyUnwatched(
  { name, modelLogic }: Provider,
  { model }: DecisionReport,
  ownSignIn: OwnSignIn | null | undefined,
): string {
  if (ownSignIn)
    return `${ownSignIn.source} signs in as an account whose gauges cannot be read. Unset it, or choose an account with --account.`;
  return modelLogic.plans
    ? `${model} is on none of ${name}'s plans, so it would be billed by use.`
    : "The environment names an account that Spillway does not watch. Add it with `spillway accounts add`.";
}

function rulesBehind({ judgement }: PreparedLaunch): string | null {
  if (!judgement) return null;
  const { decision, facts } = judgement;
  const names = decision.steps.map(({ rule }) =>
    rule ? `the rule "${ruleTitle(rule, facts.providers)}"` : "the temporary override",
  );
  return names.join(" and ") || null;
}

function placeOf(report: DecisionReport): object {
  return pick(report, ["provider", "accountId", "model", "effort"]);
}

function deferralBy(launch: PreparedLaunch, kept: KeptModel | undefined): Deferral | null {
  const { report } = launch;
  const until = retryTimeOf(launch) ?? Date.now() + LOOK_AGAIN_AFTER;
  if (isWorthWaiting(launch)) return { reason: report.summary, until };

  // A job that began on the CLI's default keeps that, whatever its name.
  const model = kept?.model ?? launch.judgement?.decision.launch.model;
  if (!kept || (kept.provider === report.provider && model === report.model)) return null;
  return {
    reason: `A job keeps one model, and a rule would now change it. ${report.summary}`,
    until,
  };
}

/** Null when the work draws on no gauge, or may go past them. */
async function meterFor(
  store: ScanningStore,
  job: Job,
  account: Account,
  model: string | null,
): Promise<GaugeMeter | Deferral | null> {
  await store.scanner.refresh(account, providerOf(account.provider).polling.busyEvery);
  const state = accountState(store, account);
  const { failure, reading } = state;
  if (failure?.kind === "api-key") return paying(job, account);
  if (failure?.kind === "signed-out") {
    throw new OperationError(
      "unavailable",
      `${account.id} is signed out here, which is not a matter of quota. Sign in, and run the job again.`,
    );
  }

  const until = Date.now() + LOOK_AGAIN_AFTER;
  const refusal = refusalOf(state, Date.now());
  if (refusal) return { reason: `${account.id} refuses work: ${refusal}.`, until };
  if (reading?.overage && job.allowOverage) return null;
  // A reading that failed, whole or in part, may come right. The meter waits for that.
  if (!failure && !reading?.isPartial && mayBillFor(state, model)) {
    throw new OperationError(
      "invalid",
      `${account.id} has paid use on, and shows no gauge of a plan, so any request may be billed. --allow-overage allows that.`,
    );
  }
  return new GaugeMeter(gaugesOfAccount(store, account, model), job);
}

function paying({ allowApiKey }: Job, account: Account): null {
  if (allowApiKey) return null;
  throw new OperationError(
    "invalid",
    `On ${account.id}, this would bill an API key, not a subscription. --allow-api-key allows that.`,
  );
}

function emptyFolder({ folder }: ScanningStore): string {
  const path = join(folder, "scratch", "batch");
  mkdirSync(path, { recursive: true });
  return path;
}
