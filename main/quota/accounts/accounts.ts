import { dirname, join } from "node:path";
import type { Provider } from "#main/providers/provider.ts";
import { findProvider, providerOf, PROVIDERS } from "#main/providers/providers.ts";
import type { Setting } from "#main/store/settings.ts";
import type { Store } from "#main/store/store.ts";
import { type Env, homeOf, without } from "#main/system/environment.ts";
import { canonical, statOf } from "#main/system/files.ts";
import { findPrograms, foldersOnPath } from "#main/system/find-program.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { type Account, type AccountId, accountIdOf } from "#shared/quota/account.ts";
import type { ProviderId } from "#shared/quota/provider.ts";

export const SWITCHED_OFF: Setting<ProviderId[]> = { key: "switchedOffProviders", initial: [] };

/** Where a terminal last found each CLI, for when cron or a desktop icon gives us a bare PATH. */
const CLI_FOLDERS: Setting<Record<string, string>> = { key: "cliFolders", initial: {} };

export function programsOf(store: Store | null, { command, layout }: Provider, env: Env): string[] {
  const remembered = Object.values(store?.settings.get(CLI_FOLDERS) ?? {});
  const installed = (layout.installFolders ?? []).map((folder) => join(homeOf(env), folder));
  return findPrograms(command, env, [...remembered, ...installed]).filter(
    (program) => !layout.isNamesake?.(program),
  );
}

export function isInstalled(store: Store, provider: Provider): boolean {
  return programsOf(store, provider, store.env).length > 0;
}

export function rememberProgram(
  { settings, env }: Store,
  { command }: Provider,
  program: string,
): void {
  const folder = dirname(program);
  if (foldersOnPath(env).includes(folder) && settings.get(CLI_FOLDERS)[command] !== folder) {
    settings.update(CLI_FOLDERS, (folders) => ({ ...folders, [command]: folder }));
  }
}

export function notInstalledMessage({ name, command }: Provider): string {
  return `${name}'s \`${command}\` was not found. Install it, or add its folder to PATH (in a crontab: PATH=/that/folder:/usr/bin:/bin).`;
}

/** The provider's default accounts, when it is on this machine, then those that the user added. */
export function accountsOf(store: Store, provider: Provider): Account[] {
  if (store.settings.get(SWITCHED_OFF).includes(provider.id)) return [];

  const stored = store.db.all<Account>(
    "SELECT * FROM accounts WHERE provider = ? ORDER BY rowid",
    provider.id,
  );
  const isHere = hasLeftTraces(provider, store.env) || isInstalled(store, provider);
  const builtIn = (isHere ? provider.layout.builtIn : []).map(({ id: name, label }) => {
    const id = accountIdOf(provider.id, name);
    return (
      stored.find((account) => account.id === id) ?? {
        id,
        provider: provider.id,
        label,
        directory: null,
      }
    );
  });
  return [...builtIn, ...stored.filter(({ directory }) => directory !== null)];
}

function hasLeftTraces({ layout }: Provider, env: Env): boolean {
  const directory = layout.defaultDirectory(env);
  const trace = layout.sharesDirectory ? layout.signInFile(directory, env) : directory;
  return trace !== null && statOf(trace) !== undefined;
}

export function accountById(store: Store, id: AccountId): Account {
  const named = findProvider(id.split(":")[0] ?? id);
  const accounts = (named ? [named] : PROVIDERS).flatMap((provider) => accountsOf(store, provider));
  const account = accounts.find((candidate) => candidate.id === id.toLowerCase());
  if (account) return account;

  const known = accounts.map((other) => other.id).join(", ") || "none of that provider";
  throw new OperationError("not-found", `No account has the id "${id}" (there is: ${known}).`);
}

export function directoryOf(account: Account, env: Env): string {
  return account.directory ?? providerOf(account.provider).layout.defaultDirectory(env);
}

/** A CLI that has never run would set itself up in the user's home just because we asked it something. */
export function isSetUp(account: Account, env: Env): boolean {
  const directory = directoryOf(account, env);
  // A sign-in in a keyring needs no directory, so its lack shows nothing.
  const signsInByFile = providerOf(account.provider).layout.signInFile(directory, env) !== null;
  return !signsInByFile || statOf(directory) !== undefined;
}

/** When the account's sign-in file was last written, or 0 when there is none. */
export function signedInAt(account: Account, env: Env): number {
  const file = providerOf(account.provider).layout.signInFile(directoryOf(account, env), env);
  return (file && statOf(file)?.mtimeMs) || 0;
}

/** Then only the CLI can tell whether there is a sign-in. */
export function mayUseKeyring({ layout }: Provider, directory: string, env: Env): boolean {
  return (
    layout.signInFile(directory, env) === null || layout.usesKeyring?.(directory, env) === true
  );
}

export function mayBeSignedIn(account: Account, env: Env): boolean {
  return (
    signedInAt(account, env) > 0 ||
    mayUseKeyring(providerOf(account.provider), directoryOf(account, env), env)
  );
}

/** The directory that the CLI would use under this environment. */
export function directoryNamedBy({ layout }: Provider, env: Env): string {
  return (
    (layout.directoryVariable && env[layout.directoryVariable]) || layout.defaultDirectory(env)
  );
}

export function accountIn(
  directory: string,
  accounts: readonly Account[],
  env: Env,
): Account | undefined {
  return accounts.find((account) => canonical(directoryOf(account, env)) === canonical(directory));
}

export function withoutCredentials({ layout }: Provider, env: Env): Env {
  const inUse = layout.credentialVariables.filter((name) => !layout.passesOver?.(name, env));
  return without(env, inUse);
}

/** An environment under which the CLI uses this account, and nothing else. */
export function environmentFor(account: Account, env: Env): Env {
  const provider = providerOf(account.provider);
  const variable = provider.layout.directoryVariable;
  const clean = withoutCredentials(provider, env);
  if (variable === null) return clean;

  // Naming the default directory is not the same as naming none: Claude would lose its identity.
  return account.directory === null
    ? without(clean, [variable])
    : { ...clean, [variable]: account.directory };
}
