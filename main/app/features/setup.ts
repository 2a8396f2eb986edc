import { ActivityLog } from "#main/activity/activity-log.ts";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import { saveBugReport } from "#main/setup/bug-report.ts";
import { diagnose } from "#main/setup/doctor.ts";
import { checkShims } from "#main/setup/shims/reach.ts";
import {
  installShims,
  loadShimsInShell,
  shimsStatus,
  uninstallShims,
} from "#main/setup/shims/shims.ts";
import { setupOperations } from "#shared/operations/setup.ts";
import type { Feature } from "../feature.ts";

export const setupFeature = (store: ScanningStore): Feature<typeof setupOperations> => ({
  operations: setupOperations,
  handlers: {
    shims_status: () => shimsStatus(store),
    shims_check: () => checkShims(store),
    async shims_install({ directory, editShellFile }, caller) {
      await installShims(store, directory);
      new ActivityLog(store.db).recordChange("Shims installed", caller);
      if (editShellFile) await loadShimsInShell(store);
      return shimsStatus(store);
    },
    shims_uninstall({ directory }, caller) {
      const outcome = uninstallShims(store, directory);
      new ActivityLog(store.db).recordChange("Shims removed", caller);
      return outcome;
    },

    doctor: async () => ({ checks: await diagnose(store) }),
    async bug_report_save({ file, accountId }) {
      await saveBugReport(store, file, accountId);
      return { file };
    },
  },
});
