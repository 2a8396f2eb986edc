// Stands in for the macOS Keychain: a folder outside the home, where Spillway cannot see a sign-in.
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import type { SignInFormat } from "./sign-in.ts";

/** With this in its environment a process finds the Keychain locked, as one does over SSH. */
export const OVER_SSH = { SSH_CONNECTION: "127.0.0.1 50000 127.0.0.1 22" };

/** One CLI's part of it. Where this is missing, the CLI keeps its sign-ins in files. */
export function keychainOf(stateDir: string, provider: string): string {
  return join(stateDir, "keychain", provider);
}

/** As with Claude, the very text of the directory's variable names the item. */
export function keychainItem(stateDir: string, format: SignInFormat, named = ""): string {
  return join(keychainOf(stateDir, format.provider), `item${named}-end`, format.tokenFile);
}

/** Takes a new sign-in out of its directory, if the CLI uses the Keychain. Returns where it is. */
export function putAway(
  stateDir: string,
  format: SignInFormat,
  { dir, named }: { dir: string; named: string | undefined },
): string {
  const file = join(dir, format.tokenFile);
  if (!existsSync(keychainOf(stateDir, format.provider))) return file;

  const item = keychainItem(stateDir, format, named);
  mkdirSync(dirname(item), { recursive: true });
  renameSync(file, item);
  return item;
}
