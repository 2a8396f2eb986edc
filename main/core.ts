import { messageOf } from "#shared/operations/errors.ts";
import { operations } from "#shared/operations/table.ts";
import { accountHandlers } from "./accounts/handlers.ts";
import { activityHandlers } from "./activity/handlers.ts";
import { agentFeature } from "./agents/feature.ts";
import { alertHandlers } from "./alerts/handlers.ts";
import { Notices } from "./alerts/notices.ts";
import { batchFeature } from "./batch/feature.ts";
import { createDispatcher, type Dispatch } from "./dispatcher.ts";
import { setupHandlers } from "./doctor/handlers.ts";
import { EventHub } from "./event-hub.ts";
import { phoneFeature } from "./http/feature.ts";
import { launchHandlers } from "./launch/handlers.ts";
import { agentToolFeature } from "./mcp/feature.ts";
import { ruleHandlers } from "./rules/handlers.ts";
import { usageHandlers } from "./scanner/handlers.ts";
import { pollingDuty } from "./scanner/poll.ts";
import { Scanner } from "./scanner/scanner.ts";
import type { Duty, Services } from "./services.ts";
import { type Installation, openStore } from "./store/store.ts";
import { watchStore } from "./store/watch-store.ts";

export interface Core extends Services {
  duties: Duty[];
  close(): Promise<void>;
}

/** Wires Spillway together. The app and the `spillway` command each host one, over one store. */
export function createCore(installation: Installation): Core {
  const store = openStore(installation);
  const events = new EventHub();
  const changes = watchStore(store.db, () => events.emit("changed", null));
  const services: Services = {
    ...store,
    events,
    scanner: new Scanner(store),
    notices: new Notices(store),
    dispatch: (...call) => dispatch(...call).finally(changes.look),
    report: (error) => console.error(`Spillway: ${messageOf(error)}`),
  };

  const agents = agentFeature(services);
  const batches = batchFeature(services);
  const phone = phoneFeature(services);
  const dispatch: Dispatch = createDispatcher(operations, {
    ...usageHandlers(services),
    ...accountHandlers(services),
    ...ruleHandlers(services),
    ...launchHandlers(services),
    ...alertHandlers(services),
    ...activityHandlers(services),
    ...setupHandlers(services),
    ...agents.handlers,
    ...batches.handlers,
    ...phone.handlers,
    ...agentToolFeature(services).handlers,
  });

  return {
    ...services,
    duties: [pollingDuty(services), ...[agents, batches, phone].flatMap(({ duty }) => duty ?? [])],
    async close() {
      changes.stop();
      await services.scanner.stop();
      store.db.close();
    },
  };
}
