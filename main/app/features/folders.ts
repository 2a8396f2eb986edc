import { isAbsolute } from "node:path";
import { ActivityLog } from "#main/activity/activity-log.ts";
import { FOLDER_ACCOUNTS, realPath } from "#main/projects/folder-accounts.ts";
import { isFolder, shortened } from "#main/projects/projects.ts";
import { accountById } from "#main/quota/accounts/accounts.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import { withSpare } from "#main/store/spare.ts";
import type { Store } from "#main/store/store.ts";
import { expandHome } from "#main/system/environment.ts";
import { invalidInput, OperationError } from "#shared/operations/errors.ts";
import { type FolderListing, folderOperations, MAX_FOLDERS } from "#shared/operations/folders.ts";
import { accountName, listed } from "#shared/quota/words.ts";
import type { FolderAccounts } from "#shared/rules/folder.ts";
import type { Feature } from "../feature.ts";

export function folderFeature(store: Store): Feature<typeof folderOperations> {
  const { db, env, settings } = store;
  const refuse = (message: string): Error => invalidInput([{ field: "folder", message }]);

  function pathOf(typed: string): string {
    const path = expandHome(typed, env);
    if (!isAbsolute(path)) throw refuse("must be a full path");
    if (path.includes("\n")) throw refuse("must not hold a line break");
    return realPath(path);
  }

  function listing({ folder, accountIds }: FolderAccounts): FolderListing {
    const { accounts, providers } = survey(store);
    return {
      folder,
      shortFolder: shortened(folder, env),
      isMissing: !isFolder(folder),
      accounts: accountIds.map((id) => ({
        id,
        name: accountName(providers, id),
        isMissing: !accounts.some((account) => account.id === id),
      })),
    };
  }

  const listAt = (path: string): FolderAccounts | undefined =>
    settings.get(FOLDER_ACCOUNTS).find(({ folder }) => realPath(folder) === path);

  /** `next` takes the place of `old`, or goes last. */
  function replace(old: FolderAccounts | undefined, next: FolderAccounts[]): void {
    const lists = settings.get(FOLDER_ACCOUNTS);
    const place = lists.findIndex(({ folder }) => folder === old?.folder);
    const changed = place === -1 ? [...lists, ...next] : lists.toSpliced(place, 1, ...next);
    if (changed.length > MAX_FOLDERS)
      throw new OperationError("invalid", `There are already ${MAX_FOLDERS} folders.`);
    settings.set(FOLDER_ACCOUNTS, changed);
  }

  return {
    operations: folderOperations,
    handlers: {
      folders_list: () => ({ folders: settings.get(FOLDER_ACCOUNTS).map(listing) }),

      folders_set: (given, caller) =>
        withSpare(db, () => {
          const folder = pathOf(given.folder);
          const old = listAt(folder);
          if (!old && !isFolder(folder)) throw refuse(`there is no folder ${folder}`);

          const accountIds = [...new Set(given.accountIds.map((id) => accountById(store, id).id))];
          replace(old, [{ folder, accountIds }]);
          const saved = listing({ folder, accountIds });
          const names = listed(saved.accounts.map(({ name }) => name));
          new ActivityLog(db).recordChange(`${saved.shortFolder} may use only ${names}`, caller);
          return saved;
        }),

      folders_remove: (given, caller) =>
        withSpare(db, () => {
          const folder = pathOf(given.folder);
          const old = listAt(folder);
          if (!old) throw new OperationError("not-found", `${folder} has no accounts of its own.`);

          replace(old, []);
          const removed = listing(old);
          new ActivityLog(db).recordChange(`${removed.shortFolder} may use any account`, caller);
          return removed;
        }),
    },
  };
}
