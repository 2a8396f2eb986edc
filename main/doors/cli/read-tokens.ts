// Counts what is new in the CLIs' conversation files, for the app or `spillway serve`.
import { readLogs } from "#main/spend/tokens/read-logs.ts";
import { reportFailure } from "#main/system/background-task.ts";
import { withStore } from "./with-store.ts";

withStore((store) => {
  // A count that a power cut loses is read again, so no launch should wait for its flush.
  store.db.get("PRAGMA synchronous = NORMAL");
  return readLogs(store);
}).catch(reportFailure);
