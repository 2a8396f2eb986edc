// Reads accounts whose leases a launch has taken, and outlives that launch: `scan.cjs ID…`.
import { prune } from "#main/app/prune.ts";
import { accountById } from "#main/quota/accounts/accounts.ts";
import { scanAccount } from "#main/quota/scanner/scan-account.ts";
import { withStore } from "./with-store.ts";

void withStore(async (store) => {
  const never = new AbortController().signal;
  const ids = process.argv.slice(2);
  await Promise.allSettled(
    ids.map(async (id) => scanAccount(store, accountById(store, id), never)),
  );
  // With the app closed, nothing else would.
  prune(store, Date.now());
});
