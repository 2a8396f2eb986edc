import { ActivityLog } from "#main/activity/activity-log.ts";
import { rulesUsing } from "#main/automation/uses.ts";
import { providerOf } from "#main/providers/providers.ts";
import { accountById, accountsOf, SWITCHED_OFF } from "#main/quota/accounts/accounts.ts";
import { addAccount } from "#main/quota/accounts/add-account.ts";
import { rememberAccounts } from "#main/quota/accounts/former-accounts.ts";
import { accountListing, providerListings } from "#main/quota/accounts/listings.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import { withSpare } from "#main/store/spare.ts";
import type { Store } from "#main/store/store.ts";
import { accountOperations } from "#shared/operations/accounts.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Feature } from "../feature.ts";
import { usesOf } from "../uses.ts";

export const accountFeature = (store: Store): Feature<typeof accountOperations> => ({
  operations: accountOperations,
  handlers: {
    providers_list: () => ({ providers: providerListings(store, survey(store).providers) }),

    providers_switch({ provider, enabled }, caller) {
      const { id, name } = providerOf(provider);
      if (!enabled) rememberAccounts(store, accountsOf(store, providerOf(id)), "switched off");
      store.settings.update(SWITCHED_OFF, (off) => [
        ...off.filter((other) => other !== id),
        ...(enabled ? [] : [id]),
      ]);
      new ActivityLog(store.db).recordChange(`${name} switched ${enabled ? "on" : "off"}`, caller);
      return {};
    },

    accounts_list: () => ({
      accounts: survey(store).accounts.map((account) => accountListing(store, account)),
    }),

    accounts_add({ provider, name, directory }, caller) {
      const account = withSpare(store.db, () => {
        refuseTwinLabel(store, provider, name);
        return addAccount(store, providerOf(provider), name, directory);
      });
      new ActivityLog(store.db).recordChange(
        `${providerOf(provider).name} account "${account.label}" added`,
        caller,
      );
      return {
        account: accountListing(store, { ...account, email: null, reading: null, failure: null }),
      };
    },

    accounts_rename({ accountId, label }, caller) {
      const { id, provider, directory, label: before } = accountById(store, accountId);
      refuseTwinLabel(store, provider, label, id);
      withSpare(store.db, () =>
        store.db.run(
          `INSERT INTO accounts (id, provider, label, directory) VALUES (?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET label = excluded.label`,
          id,
          provider,
          label,
          directory,
        ),
      );
      new ActivityLog(store.db).recordChange(
        `${providerOf(provider).name} account "${before}" renamed to "${label}"`,
        caller,
      );
      return {};
    },

    uses_list: (thing) => ({ uses: usesOf(store, thing) }),

    accounts_remove({ accountId }, caller) {
      const { id, provider, label, directory } = accountById(store, accountId);
      if (directory === null) {
        throw new OperationError(
          "invalid",
          `"${id}" is found by itself and cannot be removed. Switch its provider off instead.`,
        );
      }
      withSpare(store.db, () => {
        store.db.run("DELETE FROM accounts WHERE id = ?", id);
        rememberAccounts(store, [{ id, provider, label, directory }], "removed");
        new ScanRecords(store.db).forget(id);
        new ActivityLog(store.db).recordChange(
          `${providerOf(provider).name} account "${label}" removed`,
          caller,
        );
      });

      const naming = rulesUsing(store, { kind: "account", id });
      return { directory, rulesNamingIt: naming.map((rule) => rule.id) };
    },
  },
});

/** Menus and rules show an account by its label alone. */
function refuseTwinLabel(store: Store, provider: string, label: string, ownId?: string): void {
  const twin = accountsOf(store, providerOf(provider)).find(
    (other) => other.id !== ownId && other.label.toLowerCase() === label.toLowerCase(),
  );
  if (twin) {
    const message = `There is already an account named "${twin.label}". Choose another name.`;
    throw new OperationError("conflict", message);
  }
}
