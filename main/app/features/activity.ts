import { ActivityLog } from "#main/activity/activity-log.ts";
import type { Store } from "#main/store/store.ts";
import { activityOperations } from "#shared/operations/activity.ts";
import type { Feature } from "../feature.ts";

export const activityFeature = ({ db }: Store): Feature<typeof activityOperations> => ({
  operations: activityOperations,
  handlers: {
    activity_list: (filter) => ({ entries: new ActivityLog(db).list(filter) }),
  },
});
