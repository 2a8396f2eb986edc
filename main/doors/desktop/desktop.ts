import { app, powerMonitor } from "electron";
import { attempt } from "es-toolkit";
import { createDispatcher } from "#main/app/dispatcher.ts";
import { desktopOperations } from "#shared/operations/desktop.ts";
import { toFailure } from "#shared/operations/errors.ts";
import type { OperationName } from "#shared/operations/table.ts";
import { desktopHandlers } from "./handlers.ts";
import { ensureLastingPlace } from "./lasting-place.ts";
import { takeLoginEnvironment } from "./login-environment.ts";
import { mendLoginItem } from "./login-item.ts";
import type { MainWindow } from "./main-window.ts";
import { installMenu } from "./menu.ts";
import { showNotifications } from "./notifications.ts";
import type { PreferenceStore } from "./preferences.ts";
import { quitCleanly } from "./quit.ts";
import { SignInRunner } from "./sign-in-runner.ts";
import { GaugeTray } from "./tray.ts";
import { Workspaces } from "./workspaces.ts";

/** What the first screen reads. These start no program, and so need not wait for a slow shell. */
const STORED_FACTS = new Set<string>([
  "usage_overview",
  "usage_history",
  "providers_list",
  "accounts_list",
  "quota_rules_list",
  "keep_working_get",
  "launch_controls",
  "launch_landings",
  "notices_list",
  "activity_list",
  "running_list",
  "shims_status",
  "projects_list",
  "terminals_list",
  "runs_open",
  "batch_list",
] satisfies OperationName[]);

export interface DesktopOptions {
  window: MainWindow;
  preferences: PreferenceStore;
  /** Started with `--demo`: the user's own data is never opened. */
  demoOnly: boolean;
}

/** Hosts the core, and wires it to the window, the tray and the system. */
export async function runDesktop(options: DesktopOptions): Promise<void> {
  const { window } = options;
  if (!options.demoOnly && !(await ensureLastingPlace())) return;

  // A shell would take the processor from the stored gauges.
  const drawn = window.drawn();
  const environment = options.demoOnly ? Promise.resolve(true) : drawn.then(takeLoginEnvironment);
  const workspaces: Workspaces = new Workspaces(environment, (from, event, payload) => {
    if (from === workspaces.shown) window.send(event, payload);
    if (event !== "changed") return;
    showNotifications(from, {
      onClick: () => window.show("usage"),
      onUnshown: (title) => tray.flag(title),
    });
    tray.update();
  });
  const tray = new GaugeTray(window, workspaces);
  const signIn = new SignInRunner((progress) => window.send("sign-in", progress));

  quitCleanly({
    busyWith: () => [
      ...workspaces.all.flatMap(({ host }) => host?.busyWith() ?? []),
      ...(window.hasUnsavedEdit ? ["your unsaved edit"] : []),
    ],
    async stop() {
      signIn.cancel();
      window.destroy();
      await workspaces.closeAll();
    },
  });
  if (options.demoOnly) await workspaces.openDemo();
  else workspaces.openOwn();

  const handlers = desktopHandlers({ ...options, workspaces, signIn });
  const dispatch = createDispatcher(() => [{ operations: desktopOperations, handlers }]);
  window.serve(async (name, input) => {
    if (!name.startsWith("desktop_") && !STORED_FACTS.has(name)) await environment;
    if (Object.hasOwn(desktopOperations, name)) return dispatch("window", name, input);
    try {
      return await workspaces.shownCore().dispatch("window", name, input);
    } catch (error) {
      return { ok: false, error: toFailure(error) };
    }
  });

  app.setAppUserModelId("app.spillway");
  await drawn;
  installMenu(window);
  tray.update();
  if (!options.demoOnly) attempt(mendLoginItem);
  powerMonitor.on("resume", () => {
    for (const { host } of workspaces.all) host?.wake();
  });
}
