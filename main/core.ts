import { messageOf } from "#shared/operations/errors.ts";
import { operations } from "#shared/operations/table.ts";
import { accountHandlers } from "./accounts/handlers.ts";
import { activityHandlers } from "./activity/handlers.ts";
import { alertHandlers } from "./alerts/handlers.ts";
import { Notices } from "./alerts/notices.ts";
import { createDispatcher, type Dispatch } from "./dispatcher.ts";
import { setupHandlers } from "./doctor/handlers.ts";
import { EventHub } from "./event-hub.ts";
import { launchHandlers } from "./launch/handlers.ts";
import { ruleHandlers } from "./rules/handlers.ts";
import { usageHandlers } from "./scanner/handlers.ts";
import { Scanner } from "./scanner/scanner.ts";
import { type Installation, openStore, type Store } from "./store/store.ts";
import { watchStore } from "./store/watch-store.ts";

export interface Core extends Store {
  scanner: Scanner;
  notices: Notices;
  events: EventHub;
  dispatch: Dispatch;
  /** For a failure in the background, which has no caller to tell. */
  report: (error: unknown) => void;
  close(): Promise<void>;
}

/** Wires Spillway together. The app and the `spillway` command each host one, over one store. */
export function createCore(installation: Installation): Core {
  const store = openStore(installation);
  const scanner = new Scanner(store);
  const notices = new Notices(store);
  const events = new EventHub();
  const changes = watchStore(store.db, () => events.emit("changed", null));

  const dispatch = createDispatcher(operations, {
    ...usageHandlers(store, scanner),
    ...accountHandlers(store),
    ...ruleHandlers(store),
    ...launchHandlers(store),
    ...alertHandlers(store, notices),
    ...activityHandlers(store),
    ...setupHandlers(store, scanner),
  });

  return {
    ...store,
    scanner,
    notices,
    events,
    dispatch: (...call) => dispatch(...call).finally(changes.look),
    report: (error) => console.error(`Spillway: ${messageOf(error)}`),
    async close() {
      changes.stop();
      await scanner.stop();
      store.db.close();
    },
  };
}
