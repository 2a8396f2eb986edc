import { setTimeout as sleep } from "node:timers/promises";
import { providerOf } from "#main/providers/providers.ts";
import type { Store } from "#main/store/store.ts";
import { statOf } from "#main/system/files.ts";
import { loginKeychain } from "#main/system/keychain.ts";
import type { Account } from "#shared/quota/account.ts";
import { signedInAt } from "../accounts/accounts.ts";
import { ScanRecords } from "./scan-records.ts";
import { isDue, isScanning, type ScanRecord } from "./schedule.ts";

/** Whether a reading older than `maxAge` should be replaced, and no one is at it. */
export function needsScan(
  store: Store,
  account: Account,
  maxAge: number,
  record = new ScanRecords(store.db).get(account.id),
): boolean {
  const limits = providerOf(account.provider).polling;
  const want = {
    maxAge,
    limits,
    signedInAt: latestSignIn(store, account, record),
    now: Date.now(),
  };
  return !isScanning(record, limits, want.now) && isDue(record, want);
}

/** The Keychain's file changes with any item in it, so it counts only while a sign-in is awaited. */
function latestSignIn({ env }: Store, account: Account, { failure }: ScanRecord): number {
  const isAwaited =
    failure?.kind === "signed-out" && "usesKeyring" in providerOf(account.provider).layout;
  const keychain = isAwaited ? statOf(loginKeychain(env)) : undefined;
  return Math.max(signedInAt(account, env), keychain?.mtimeMs ?? 0);
}

/** True obliges the caller to scan the account. */
export function takeLease(store: Store, account: Account, maxAge: number): boolean {
  return new ScanRecords(store.db).lease(
    account.id,
    (record: ScanRecord) => needsScan(store, account, maxAge, record),
    Date.now(),
  );
}

export function isBeingScanned(store: Store, account: Account): boolean {
  return isScanning(
    new ScanRecords(store.db).get(account.id),
    providerOf(account.provider).polling,
    Date.now(),
  );
}

/** Waits for the scan under way, whichever process runs it. */
export async function untilScanned(
  store: Store,
  account: Account,
  isWorthWaiting: () => boolean,
): Promise<void> {
  while (isWorthWaiting() && isBeingScanned(store, account)) await sleep(20);
}
