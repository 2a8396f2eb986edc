import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/**
 * A closed database keeps its files open until its statements are collected, and the library has
 * no call that ends one. Windows neither renames nor deletes an open file, so call this first.
 */
export async function releaseClosedDatabases(): Promise<void> {
  setFlagsFromString("--expose-gc");
  (runInNewContext("gc") as () => void)();
  await nextTurn();
}
