import { accountById } from "#main/quota/accounts/accounts.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import { usageOperations } from "#shared/operations/usage.ts";
import { samplesOf } from "#shared/quota/history.ts";
import { toPoints } from "../chart-points.ts";
import type { Feature } from "../feature.ts";
import { pollingTask } from "../polling.ts";
import { prune } from "../prune.ts";
import { usageOverview } from "../usage-overview.ts";

export const usageFeature = (store: ScanningStore): Feature<typeof usageOperations> => ({
  operations: usageOperations,
  handlers: {
    usage_overview: () => usageOverview(store),

    async usage_refresh({ accountId, onlyIfOld }) {
      const accounts = accountId ? [accountById(store, accountId)] : survey(store).accounts;
      await (onlyIfOld
        ? store.scanner.refreshOld(accounts)
        : Promise.all(accounts.map((account) => store.scanner.refresh(account, 0))));
      return usageOverview(store);
    },

    usage_history({ accountId, since, ...gauge }) {
      const from = Date.parse(since);
      return {
        points: toPoints(
          samplesOf(new ScanRecords(store.db).history.since(accountId, from), gauge, from),
        ),
      };
    },
  },
  tasks: [pollingTask(store), { tick: () => prune(store, Date.now()) }],
});
