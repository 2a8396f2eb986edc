import { arch, release, type } from "node:os";
import { dirname } from "node:path";
import { providerOf } from "#main/providers/providers.ts";
import { accountById } from "#main/quota/accounts/accounts.ts";
import { cliVersion } from "#main/quota/accounts/cli-version.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import { savedScans } from "#main/quota/replies/saved-replies.ts";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import type { Store } from "#main/store/store.ts";
import { replaceFile, statOf } from "#main/system/files.ts";
import { invalidInput } from "#shared/operations/errors.ts";
import type { AccountId, AccountState } from "#shared/quota/account.ts";
import { toIso } from "#shared/time.ts";
import manifest from "../../package.json" with { type: "json" };

/** Writes what the providers last replied, and the versions in use. It sends nothing. */
export async function saveBugReport(
  store: ScanningStore,
  file: string,
  accountId: AccountId | undefined,
): Promise<void> {
  if (!statOf(dirname(file))?.isDirectory())
    throw invalidInput([{ field: "", message: `There is no folder ${dirname(file)}.` }]);
  if (statOf(file)?.isFile() === false)
    throw invalidInput([{ field: "", message: `${file} is not a file. Name a file to write.` }]);

  const only = accountId === undefined ? undefined : accountById(store, accountId);
  // So that the latest reply is from the version that the report names.
  await store.scanner.refreshOld(only && [only]);
  const accounts = survey(store).accounts.filter(({ id }) => id === (only?.id ?? id));

  const report = {
    about: "A Spillway bug report. Where a reply shows … or <…>, something was taken out.",
    savedAt: toIso(Date.now()),
    spillway: manifest.version,
    system: `${type()} ${release()} ${arch()}`,
    node: process.versions.node,
    electron: process.versions.electron ?? null,
    accounts: await Promise.all(accounts.map((account) => accountReport(store, account))),
  };
  replaceFile(file, `${JSON.stringify(report, null, 2)}\n`);
}

/** Without its id or its label, which are often the name of a person or an employer. */
async function accountReport(store: Store, account: AccountState): Promise<object> {
  return {
    provider: account.provider,
    cliVersion: await cliVersion(store, account),
    testedVersions: providerOf(account.provider).testedVersions,
    failure: account.failure?.kind ?? null,
    gauges: account.reading?.gauges.map(({ window, usedPercent, resetsAt }) => ({
      window,
      usedPercent,
      resetsAt: toIso(resetsAt),
    })),
    scans: savedScans(store.db, account.id).map((scan) => ({ ...scan, at: toIso(scan.at) })),
  };
}
