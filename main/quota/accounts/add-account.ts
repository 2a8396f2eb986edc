import { mkdirSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import type { Provider } from "#main/providers/provider.ts";
import type { Store } from "#main/store/store.ts";
import { expandHome } from "#main/system/environment.ts";
import { statOf } from "#main/system/files.ts";
import { invalidInput, OperationError } from "#shared/operations/errors.ts";
import { type Account, accountIdOf } from "#shared/quota/account.ts";
import { accountIn, accountsOf, SWITCHED_OFF } from "./accounts.ts";
import { folderOfOurAccounts, shareSettings } from "./shared-settings.ts";

const MAX_ACCOUNTS = 100;

export function addAccount(
  store: Store,
  provider: Provider,
  label: string,
  given?: string,
): Account {
  if (provider.accountModel === "plans")
    refuse("provider", `${provider.name}'s plans are found by themselves, once it has their keys`);
  if (provider.accountModel === "one")
    refuse("provider", `${provider.name} has one sign-in per machine`);
  if (store.settings.get(SWITCHED_OFF).includes(provider.id))
    refuse("provider", `${provider.name} is switched off`);

  const name = label
    .toLowerCase()
    .normalize("NFC")
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-");
  if (!name) refuse("name", "must hold a letter or a digit");

  const added = store.db.transaction(() => {
    const id = accountIdOf(provider.id, name);
    const others = accountsOf(store, provider);
    if (others.length >= MAX_ACCOUNTS) refuse("provider", `already has ${MAX_ACCOUNTS} accounts`);
    if (
      others.some((other) => other.id === id) ||
      provider.layout.builtIn.some((own) => own.id === name)
    ) {
      throw new OperationError(
        "conflict",
        `There is already an account "${id}". Choose another name.`,
      );
    }

    const directory =
      given === undefined
        ? join(folderOfOurAccounts(store), `${provider.id}-${name}`)
        : existing(given, store);
    const twin = accountIn(directory, others, store.env);
    if (twin)
      throw new OperationError("conflict", `${directory} is already the account "${twin.id}".`);

    const account = { id, provider: provider.id, label, directory };
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    store.db.run(
      "INSERT INTO accounts (id, provider, label, directory) VALUES (?, ?, ?, ?)",
      id,
      provider.id,
      label,
      directory,
    );
    return account;
  });
  // The directory may be that of a removed account, with many conversations to merge.
  shareSettings(store, added);
  return added;
}

function existing(given: string, { env }: Store): string {
  const expanded = expandHome(given, env);
  // An absolute path stays as spelled: Claude names its macOS keychain entry after the very text.
  const directory = isAbsolute(expanded) ? expanded : resolve(expanded);
  if (!statOf(directory)?.isDirectory()) refuse("directory", `${directory} is not a directory`);
  return directory;
}

function refuse(field: string, message: string): never {
  throw invalidInput([{ field, message }]);
}
