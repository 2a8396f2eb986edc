import { Notices, setUsageAlerts, USAGE_ALERTS } from "#main/activity/notices.ts";
import type { Store } from "#main/store/store.ts";
import { alertOperations } from "#shared/operations/alerts.ts";
import type { Feature } from "../feature.ts";

export const alertFeature = (store: Store): Feature<typeof alertOperations> => ({
  operations: alertOperations,
  handlers: {
    usage_alerts_get: () => store.settings.get(USAGE_ALERTS),
    usage_alerts_set: (alerts, caller) => setUsageAlerts(store, alerts, caller),
    notices_list: () => ({ notices: new Notices(store).cards() }),
    notices_dismiss({ ids }) {
      new Notices(store).dismiss(ids);
      return {};
    },
  },
});
