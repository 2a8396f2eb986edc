import { execFile } from "node:child_process";
import type { FailedScan, Provider, ScanContext } from "#main/providers/provider.ts";
import { failed } from "#main/providers/replies.ts";
import { statOf } from "#main/system/files.ts";
import { loginKeychain, securityTool } from "#main/system/keychain.ts";
import { mayUseKeyring } from "../accounts/accounts.ts";

/**
 * A CLI that cannot open its keyring, as over SSH or in cron, says that it is signed out. Stored,
 * that would stop every other process from using the account. Null when the keyring is not at fault.
 */
export async function lockedKeyring(
  provider: Provider,
  context: ScanContext,
): Promise<FailedScan | null> {
  if (!mayUseKeyring(provider, context.directory, context.env)) return null;

  const sign = `${provider.name}'s sign-in`;
  if (await isKeychainLocked(context)) {
    const advice = "Over SSH, run `security unlock-keychain`.";
    return failed("unreachable", `The Keychain with ${sign} is locked here. ${advice}`);
  }
  const { cannotOpenKeyring } = await provider.loadReader();
  return (await cannotOpenKeyring?.(context).catch(() => false))
    ? failed("unreachable", `The keyring with ${sign} cannot be opened outside your desktop.`)
    : null;
}

async function isKeychainLocked({ env, signal }: ScanContext): Promise<boolean> {
  const keychain = loginKeychain(env);
  if (!statOf(keychain)) return false;

  // It reads no item. On a desktop it may ask for the password, and is then ended.
  return new Promise((resolve) => {
    execFile(securityTool(env), ["show-keychain-info", keychain], { env, signal }, (error) =>
      resolve(error !== null && error.code !== "ENOENT"),
    );
  });
}
