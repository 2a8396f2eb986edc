import { join } from "node:path";
import type { LimitTrace } from "#main/providers/limit-traces.ts";
import { providerOf } from "#main/providers/providers.ts";
import { accountById, directoryOf } from "#main/quota/accounts/accounts.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import { scanElsewhere } from "#main/quota/scanner/scan-elsewhere.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import type { Store } from "#main/store/store.ts";
import { canonical } from "#main/system/files.ts";
import type { Account, AccountId, AccountState } from "#shared/quota/account.ts";
import { isSameReset } from "#shared/quota/gauge.ts";
import { MINUTE } from "#shared/time.ts";
import { type RunningAgent, RunningAgents } from "./running-agents.ts";

/** Any older limit shows in the reading that a launch is about to ask for. */
const LOOK_BACK = 10 * MINUTE;

/**
 * Stores the limits that runs on these accounts have hit. A shim becomes its agent and cannot see
 * how it ends, so the next launch looks at the CLI's own files.
 */
export function learnLimits(
  store: Store,
  wanted: readonly AccountState[],
  all: readonly AccountState[],
  cwd?: string,
): void {
  const records = new ScanRecords(store.db);
  for (const id of new Set(wanted.map(({ provider }) => provider))) {
    const { limitTraces } = providerOf(id);
    if (!limitTraces) continue;

    const since = Date.now() - LOOK_BACK;
    const runs = new RunningAgents(store.db).recent(id);
    const folders = [...new Set([...(cwd ? [cwd] : []), ...runs.map((run) => run.cwd)])];
    // Accounts that we made keep their conversations with the default account's.
    const placeOf = (account: Account): string =>
      canonical(join(directoryOf(account, store.env), limitTraces.folder));

    for (const place of new Set(wanted.filter(({ provider }) => provider === id).map(placeOf))) {
      const traces = limitTraces.find(place, since, folders).filter(({ hit }) => hit.at > since);
      for (const trace of traces.toSorted((a, b) => a.hit.at - b.hit.at)) {
        const sharers = all.filter((other) => other.provider === id && placeOf(other) === place);
        const isKnown = sharers.some(
          (other) => (records.get(other.id).limit?.at ?? 0) >= trace.hit.at,
        );
        const payer = isKnown ? undefined : payerOf(trace, sharers, runs, records);
        if (payer) records.noteLimit(payer.id, trace.hit);
      }
    }
  }
}

/** For an agent that failed and leaves no word of why. The next launch waits for this reading. */
export async function readAfterFailure(store: Store, accountId: AccountId): Promise<void> {
  const { accounts } = survey(store, [providerOf(accountById(store, accountId).provider)]);
  learnLimits(store, accounts, accounts, process.cwd());
  // Zero would be a person's request, which may pass the provider's hourly allowance.
  await scanElsewhere(store, [accountById(store, accountId)], 1);
}

function payerOf(
  { hit, cwd, owner }: LimitTrace,
  sharers: readonly AccountState[],
  runs: readonly RunningAgent[],
  records: ScanRecords,
): { id: string } | undefined {
  const couldBe = sharers.filter(({ reading }) => {
    const resets = (reading?.gauges ?? [])
      .filter(({ window, resetsAt }) => window === hit.window && (resetsAt ?? 0) > hit.at)
      .map(({ resetsAt }) => resetsAt);
    return (
      !hit.resetsAt || resets.length === 0 || resets.some((at) => isSameReset(at, hit.resetsAt))
    );
  });
  // A launch of ours may have resumed the conversation since its owner was written down.
  const resumer = runs.findLast(
    (run) =>
      run.startedAt > (owner?.asOf ?? 0) &&
      run.startedAt <= hit.at &&
      canonical(run.cwd) === canonical(cwd) &&
      (run.accountId === null || couldBe.some(({ id }) => id === run.accountId)),
  );
  if (resumer) return sharers.find(({ id }) => id === resumer.accountId);

  // A run that brought its own sign-in is no account's.
  const wasBrought =
    runs.findLast((run) => run.startedAt <= hit.at && run.cwd === cwd)?.accountId === null;
  const named = sharers.find(({ id }) => owner && records.get(id).identity?.key === owner.key);
  return wasBrought
    ? undefined
    : (named ?? (!owner && couldBe.length === 1 ? couldBe[0] : undefined));
}
