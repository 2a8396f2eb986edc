import { dirname, join } from "node:path";
import { attempt } from "es-toolkit";
import type { Directories } from "#main/providers/conversation-files.ts";
import type { Invocation } from "#main/providers/launch-syntax.ts";
import { providerOf } from "#main/providers/providers.ts";
import { lacksOf } from "#main/providers/sharing/lacks.ts";
import { fileOf, readTable } from "#main/providers/sharing/mirror.ts";
import type { SetUp } from "#main/providers/sharing/set-up.ts";
import { gatherLateWrites } from "#main/providers/sharing/share-records.ts";
import { shareSetUp } from "#main/providers/sharing/share.ts";
import type { Store } from "#main/store/store.ts";
import { canonical } from "#main/system/files.ts";
import type { Account } from "#shared/quota/account.ts";

export function folderOfOurAccounts({ folder }: Store): string {
  return join(folder, "accounts");
}

export function isMadeByUs(store: Store, { directory }: Account): boolean {
  return (
    directory !== null && canonical(dirname(directory)) === canonical(folderOfOurAccounts(store))
  );
}

/** Brings a directory that we made up to the default account's set-up. It never throws. */
export function shareSettings(store: Store, account: Account): void {
  const further = isMadeByUs(store, account) && besideDefault(store, account);
  if (further) attempt(() => shareSetUp(further.setUp, further.directories, store.env));
}

/** The arguments with which a launch works on this account as it would on the default one. */
export function argsOn(store: Store, account: Account, invocation: Invocation): readonly string[] {
  const further = isMadeByUs(store, account) && besideDefault(store, account);
  if (!further) return invocation.args;
  return further.setUp.throughLinks?.(invocation, further.directories) ?? invocation.args;
}

/** The part that walks over files, and so is no work for a launch. */
export function finishSharing(store: Store, account: Account): void {
  const further = isMadeByUs(store, account) && besideDefault(store, account);
  if (further) attempt(() => gatherLateWrites(further.setUp, further.directories));
}

/** What the default account has and this one has not. */
export function lacksOn(store: Store, account: Account): string[] {
  const further = besideDefault(store, account);
  return (further && attempt(() => lacksOf(further.setUp, further.directories))[1]) ?? [];
}

/** The damaged files that keep a directory that we made from being brought up to date. */
export function damagedMirrorsOf(store: Store, account: Account): string[] {
  const further = isMadeByUs(store, account) && besideDefault(store, account);
  if (!further) return [];
  const { from, to } = further.directories;
  return further.setUp.mirrors.flatMap((mirror) =>
    [from, to]
      .map((directory) => fileOf(mirror, directory, store.env))
      .filter((file) => !attempt(() => readTable(file, mirror))[1]),
  );
}

function besideDefault(
  { env }: Store,
  { provider, directory }: Account,
): { setUp: SetUp; directories: Directories } | null {
  const { layout } = providerOf(provider);
  if (!layout.setUp || directory === null) return null;
  return {
    setUp: layout.setUp,
    directories: { from: layout.defaultDirectory(env), to: directory },
  };
}
