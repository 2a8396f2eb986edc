import { basename } from "node:path";
import { ActivityLog } from "#main/activity/activity-log.ts";
import { landingsNow } from "#main/launch/landings.ts";
import { prepareLaunch } from "#main/launch/prepare.ts";
import { launchControls, setOverride } from "#main/policy/controls.ts";
import { storeOverride, storePause } from "#main/policy/stored-controls.ts";
import { findProvider, PROVIDERS } from "#main/providers/providers.ts";
import type { Store } from "#main/store/store.ts";
import { currentFolder, isOn } from "#main/system/environment.ts";
import { invalidInput } from "#shared/operations/errors.ts";
import { launchOperations } from "#shared/operations/launches.ts";
import { formatDuration, MINUTE } from "#shared/time.ts";
import type { Feature } from "../feature.ts";

export const launchFeature = (store: Store): Feature<typeof launchOperations> => ({
  operations: launchOperations,
  handlers: {
    async launch_explain({ command: [name = "", ...args], origin, accountId, noRules, terminal }) {
      const { env } = store;
      const provider = findProvider(basename(name));
      if (!provider) {
        const commands = PROVIDERS.map(({ command }) => command).join(", ");
        const message = `"${name}" cannot be watched (the first word must be one of ${commands})`;
        throw invalidInput([{ field: "command", message }]);
      }
      const { report, plan, refusal } = await prepareLaunch(store, {
        provider,
        invocation: { args, env, cwd: currentFolder(env), terminal },
        origin,
        isTrial: true,
        pin: accountId ?? null,
        noRules: noRules || isOn(env.SPILLWAY_BYPASS),
      });
      return {
        ...report,
        summary: refusal?.message ?? report.summary,
        command: plan && [plan.provider.command, ...plan.invocation.args],
      };
    },

    launch_landings: () => ({ landings: landingsNow(store) }),

    launch_controls: () => launchControls(store),

    launch_override_set(wanted, caller) {
      setOverride(store, wanted);
      const controls = launchControls(store);
      new ActivityLog(store.db).recordChange(
        `Temporary launch override on. ${controls.override?.text}`,
        caller,
      );
      return controls;
    },

    launch_override_clear(_, caller) {
      storeOverride(store, null);
      new ActivityLog(store.db).recordChange("Temporary launch override off", caller);
      return launchControls(store);
    },

    quota_rules_pause({ minutes }, caller) {
      const length = minutes && Math.round(minutes * MINUTE);
      storePause(store, length);
      new ActivityLog(store.db).recordChange(
        length ? `Rules paused for ${formatDuration(length)}` : "Rules resumed",
        caller,
      );
      return launchControls(store);
    },
  },
});
