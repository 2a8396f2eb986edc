import { NtfyChannel, setTopic } from "#main/activity/ntfy.ts";
import type { Dispatch } from "#main/app/dispatcher.ts";
import type { Feature } from "#main/app/feature.ts";
import type { Store } from "#main/store/store.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { phoneOperations } from "#shared/operations/phone.ts";
import { toIso } from "#shared/time.ts";
import { originsOf, PHONE } from "./address.ts";
import { Devices } from "./devices.ts";
import { PhoneServer } from "./phone-server.ts";
import { configure, phoneStatus } from "./status.ts";

export function phoneFeature(store: Store, dispatch: Dispatch): Feature<typeof phoneOperations> {
  const devices = new Devices(store);
  const server = new PhoneServer(store, dispatch);
  const ntfy = new NtfyChannel(store);

  return {
    operations: phoneOperations,
    handlers: {
      phone_status: () => phoneStatus(store),

      async phone_configure(change, caller) {
        await configure(store, change, caller);
        return phoneStatus(store);
      },

      phone_invite() {
        const settings = store.settings.get(PHONE);
        if (!settings.enabled)
          throw new OperationError("conflict", "The phone page is off. Turn it on first.");

        const { code, expiresAt } = devices.invite();
        // After the #, the code stays out of every request line and log.
        const url = `${originsOf(settings)[0]}/#pair=${code}`;
        return { url, code, expiresAt: toIso(expiresAt) };
      },

      phone_invite_cancel() {
        devices.cancelInvitation();
        return {};
      },

      phone_revoke: ({ deviceId }, caller) => devices.revoke(deviceId, caller),

      phone_alerts_set({ topic, token }, caller) {
        setTopic(store, topic, token, caller);
        return phoneStatus(store);
      },

      async phone_alerts_test() {
        await ntfy.test();
        return {};
      },
    },
    tasks: [server, ntfy],
  };
}
