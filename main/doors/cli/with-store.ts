import { openStore, type Store } from "#main/store/store.ts";
import { installation } from "./installation.ts";

/** For work that needs no operation, and so none of the core's schemas. */
export async function withStore<T>(work: (store: Store) => T | Promise<T>): Promise<T> {
  const store = openStore(installation);
  try {
    return await work(store);
  } finally {
    store.db.close();
  }
}
