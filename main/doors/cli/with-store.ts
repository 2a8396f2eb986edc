import { openStore, type Store } from "#main/store/store.ts";
import { installation } from "./installation.ts";

/**
 * For work that needs none of the core's schemas, which take a third of a command's time to load.
 * JSON comes from an operation, whose schema keeps its shape.
 */
export async function withStore<T>(work: (store: Store) => T | Promise<T>): Promise<T> {
  const store = openStore(installation);
  try {
    return await work(store);
  } finally {
    store.db.close();
  }
}
