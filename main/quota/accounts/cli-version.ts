import type { Store } from "#main/store/store.ts";
import { outputOf } from "#main/system/helper-process.ts";
import type { Account } from "#shared/quota/account.ts";
import { SECOND } from "#shared/time.ts";
import { isSetUp } from "./accounts.ts";
import { ownCall } from "./own-call.ts";

const TIME_LIMIT = 10 * SECOND;

/**
 * What the account's CLI says that its version is, or null. It is asked each time, since a launcher
 * stays the same file while the program behind it updates itself.
 */
export async function cliVersion(store: Store, account: Account): Promise<string | null> {
  const call = ownCall(store, account);
  if (!call || !isSetUp(account, store.env)) return null;

  const setting = { ...call, cwd: store.folder, signal: AbortSignal.timeout(TIME_LIMIT) };
  return versionIn(await outputOf(setting, ["--version"]).catch(() => ""));
}

/** A version manager may print a notice of its own first, and the CLI one about an update after. */
export function versionIn(output: string): string | null {
  return /^[\w -]{0,30}?\bv?(\d+\.\d+\.\d+)/m.exec(output)?.[1] ?? null;
}
