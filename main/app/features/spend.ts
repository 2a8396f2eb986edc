import { ActivityLog } from "#main/activity/activity-log.ts";
import { PROVIDERS } from "#main/providers/providers.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import { BackgroundReader } from "#main/spend/tokens/background-reader.ts";
import { stepsOf } from "#main/spend/tokens/curve.ts";
import { readLogs } from "#main/spend/tokens/read-logs.ts";
import { tally } from "#main/spend/tokens/report.ts";
import { forgetTokens, READS_TOKENS } from "#main/spend/tokens/switch.ts";
import { TokenFiles } from "#main/spend/tokens/token-files.ts";
import { spendOperations, type SpendReading } from "#shared/operations/spend.ts";
import type { Feature } from "../feature.ts";

const PROBLEMS_SHOWN = 20;
/** A model reads every row that it is given. */
const ROWS_FOR_AGENTS = 50;

export function spendFeature(store: ScanningStore): Feature<typeof spendOperations> {
  const reader = new BackgroundReader(store);
  const files = new TokenFiles(store.db);

  function reading(): SpendReading {
    const progress = files.progress();
    const atStart = reader.isStarting && files.isEmpty() ? 0 : null;
    return {
      enabled: store.settings.get(READS_TOKENS),
      providers: PROVIDERS.flatMap(({ id, loadTokenLogs }) => (loadTokenLogs ? id : [])),
      progress: progress ? progress.done / progress.total : atStart,
      unread: files.problems(PROBLEMS_SHOWN),
    };
  }

  /** Accounts that share their files are told apart by who is signed in, which takes one reading. */
  async function catchUp(): Promise<void> {
    const { accounts } = survey(store);
    const strangers = accounts.filter(
      ({ provider, reading: known, failure }) =>
        !known &&
        !failure &&
        accounts.some((other) => other.provider === provider && other.directory),
    );
    await Promise.all([store.scanner.refreshOld(strangers), readLogs(store)]);
  }

  return {
    operations: spendOperations,
    handlers: {
      async spend_report(question, caller) {
        // A screen shows what is stored and is told of more. These two ask only once.
        if (caller === "cli" || caller === "mcp") await catchUp();
        const limit = question.limit ?? (caller === "mcp" ? ROWS_FOR_AGENTS : undefined);
        return { ...tally(store, { ...question, limit }, Date.now()).report, reading: reading() };
      },

      spend_curve(question) {
        const counted = tally(store, question, Date.now());
        return { ...counted.report, steps: stepsOf(counted), reading: reading() };
      },

      spend_status: reading,

      spend_refresh() {
        reader.readSoon();
        return reading();
      },

      spend_switch({ enabled }, caller) {
        store.settings.set(READS_TOKENS, enabled);
        const summary = `Counting tokens in conversations switched ${enabled ? "on" : "off"}`;
        new ActivityLog(store.db).recordChange(summary, caller);
        if (caller === "window") reader.readNow();
        return reading();
      },

      spend_forget(_, caller) {
        forgetTokens(store);
        new ActivityLog(store.db).recordChange("Token counts deleted, and counting off", caller);
        return reading();
      },
    },
    tasks: [reader],
  };
}
