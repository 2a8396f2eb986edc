import type { Store } from "#main/store/store.ts";
import { reportFailure } from "#main/system/background-task.ts";
import { installShims, lacksScripts, shimsCallAnotherCopy, shimsStatus } from "../shims/shims.ts";
import { writeOwnCommand } from "./own-command.ts";

/**
 * Points the `spillway` command and the shims at the app that is starting, which may have been
 * moved or updated. The copy started last wins: it is the one that can surely read the store.
 */
export function settleIn(store: Store): void {
  try {
    writeOwnCommand(store);
    if (shimsCallAnotherCopy(store) || lacksScripts(shimsStatus(store)))
      installShims(store, undefined).catch(reportFailure);
  } catch (error) {
    reportFailure(error);
  }
}
