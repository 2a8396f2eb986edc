import { setImmediate as letOthersRun } from "node:timers/promises";
import { Scanner, type ScanningStore } from "#main/quota/scanner/scanner.ts";
import { type Installation, openStore } from "#main/store/store.ts";
import { watchStore } from "#main/store/watch-store.ts";
import type { BackgroundTask } from "#main/system/background-task.ts";
import { createDispatcher, type Dispatch } from "./dispatcher.ts";
import type { SomeFeature } from "./feature.ts";

export interface Core {
  store: ScanningStore;
  dispatch: Dispatch;
  /** For a process that stays. It needs every task, and an upgrade may remove its files. */
  loadAll: () => Promise<unknown>;
  /** Those of the features that are loaded. */
  tasks: readonly BackgroundTask[];
  close(): Promise<void>;
}

/** A feature that is not loaded until one of its operations is called. */
export interface FeatureEntry {
  /** How the names of its operations begin. */
  prefixes: readonly string[];
  load: () => Promise<(store: ScanningStore, dispatch: Dispatch) => SomeFeature>;
}

/** Wires Spillway together. The app and the `spillway` command each host one, over one store. */
export function createCore(installation: Installation, entries: readonly FeatureEntry[]): Core {
  const opened = openStore(installation);
  const store = { ...opened, scanner: new Scanner(opened) };
  const changes = watchStore(store.db, () => store.events.emit("changed", null));
  const features = new Map<FeatureEntry, Promise<SomeFeature>>();
  const tasks: BackgroundTask[] = [];

  async function start({ load }: FeatureEntry): Promise<SomeFeature> {
    const feature = (await load())(store, dispatch);
    tasks.push(...(feature.tasks ?? []));
    return feature;
  }

  function featureOf(entry: FeatureEntry): Promise<SomeFeature> {
    const feature = features.get(entry) ?? start(entry);
    features.set(entry, feature);
    return feature;
  }

  const dispatcher = createDispatcher((name) =>
    Promise.all(
      entries
        .filter(({ prefixes }) => prefixes.some((prefix) => name.startsWith(prefix)))
        .map(featureOf),
    ),
  );
  const dispatch: Dispatch = (...call) => dispatcher(...call).finally(changes.look);

  return {
    store,
    dispatch,
    async loadAll() {
      for (const entry of entries) {
        await featureOf(entry);
        // All at once, they would keep the window from answering.
        await letOthersRun();
      }
    },
    tasks,
    async close() {
      changes.stop();
      await store.scanner.stop();
      store.db.close();
    },
  };
}
