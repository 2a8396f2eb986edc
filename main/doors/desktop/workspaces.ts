import { Notices } from "#main/activity/notices.ts";
import type { Core } from "#main/app/core.ts";
import { type Host, startHost } from "#main/app/host.ts";
import { openCore } from "#main/doors/open-core.ts";
import { withNamesAsRead } from "#main/providers/variable-names.ts";
import { settleIn } from "#main/setup/install/settle-in.ts";
import { dataFolder } from "#main/store/data-folder.ts";
import { StoreError } from "#main/store/database.ts";
import { reportFailure } from "#main/system/background-task.ts";
import type { StoreFailure } from "#shared/operations/desktop.ts";
import { messageOf, OperationError } from "#shared/operations/errors.ts";
import { CLI_FOLDER, DEMO_CLI } from "./paths.ts";

/** A core at work over one data folder. */
export interface Workspace {
  core: Core;
  /** The user's own has none until their environment is known. */
  host?: Host;
  isDemo: boolean;
  close(): Promise<void>;
}

export const INSTALLATION = { env: withNamesAsRead(process.env), cliFolder: CLI_FOLDER };

/** Stored gauges reach the screen before scans and rules take the processor. */
const TIME_TO_DRAW = 750;

const NO_ENVIRONMENT = {
  tone: "amber",
  title: "Your shell did not answer",
  body: "Agents started here lack its PATH and keys. Check its start-up files.",
  about: { kind: "no-environment" },
} as const;

type Listener = (from: Workspace, event: string, payload: unknown) => void;

/** The user's own workspace, and the demo's. Their own keeps working while the demo is shown. */
export class Workspaces {
  /** Why the user's own store could not be opened. */
  failure: StoreFailure | null = null;
  #own: Workspace | undefined;
  #demo: Workspace | undefined;
  #openingDemo: Promise<void> | undefined;
  readonly #environment: Promise<boolean>;
  readonly #listener: Listener;

  /** `environment` settles once ours is the user's, or with false if it cannot be. */
  constructor(environment: Promise<boolean>, listener: Listener) {
    this.#environment = environment;
    this.#listener = listener;
  }

  get shown(): Workspace | undefined {
    return this.#demo ?? this.#own;
  }

  get all(): Workspace[] {
    return [this.#demo, this.#own].filter((workspace) => workspace !== undefined);
  }

  shownCore(): Core {
    if (this.shown) return this.shown.core;
    throw new OperationError("unavailable", this.failure?.message ?? "Spillway is closing.");
  }

  openOwn(): void {
    if (this.#own) return;
    try {
      const core = openCore(INSTALLATION);
      const own = this.#watch({ core, isDemo: false, close: () => core.close() });
      this.#own = own;
      this.failure = null;
      this.#environment.then((isKnown) => this.#setToWork(own, isKnown)).catch(reportFailure);
    } catch (error) {
      const isDamaged = error instanceof StoreError && error.trouble === "damaged";
      this.failure = { message: messageOf(error), isDamaged };
    }
  }

  /** A second click while it opens does not open a second one. */
  async openDemo(): Promise<void> {
    if (this.#demo) return;
    this.#openingDemo ??= import("#main/app/demo/demo.ts")
      .then(({ openDemo }) =>
        openDemo({ cliFolder: CLI_FOLDER, standInScript: DEMO_CLI }, openCore),
      )
      .then((demo) => {
        this.#demo = this.#watch({ ...demo, isDemo: true });
        this.#demo.host = startHost(demo.core, TIME_TO_DRAW);
      })
      .finally(() => (this.#openingDemo = undefined));
    await this.#openingDemo;
  }

  async closeDemo(): Promise<void> {
    await this.#openingDemo;
    const demo = this.#demo;
    this.#demo = undefined;
    await demo?.close();
  }

  async closeAll(): Promise<void> {
    const own = this.#own;
    this.#own = undefined;
    await Promise.all([own?.close(), this.closeDemo()]);
  }

  async #setToWork(own: Workspace, hasEnvironment: boolean): Promise<void> {
    if (own !== this.#own) return;
    const { store } = own.core;
    // The shell has named another data folder, and the user's commands use that one.
    if (store.folder !== dataFolder(store.env)) {
      this.#own = undefined;
      this.openOwn();
      return own.close();
    }

    settleIn(store);
    own.host = startHost(own.core, TIME_TO_DRAW);
    const notices = new Notices(store);
    if (hasEnvironment) notices.withdraw(({ kind }) => kind === NO_ENVIRONMENT.about.kind);
    else notices.postCard(NO_ENVIRONMENT);
    // What the window has read so far was read without that environment.
    this.#listener(own, "changed", null);
  }

  #watch(opened: Workspace): Workspace {
    const stopListening = opened.core.store.events.onAny((event, payload) =>
      this.#listener(workspace, event, payload),
    );
    const workspace: Workspace = {
      ...opened,
      async close() {
        stopListening();
        await workspace.host?.stop();
        await opened.close();
      },
    };
    return workspace;
  }
}
