import { app, BrowserWindow, Menu, type MenuItemConstructorOptions as Item, Tray } from "electron";
import { throttle } from "es-toolkit";
import { callAs } from "#main/app/dispatcher.ts";
import { system } from "#main/system/this-system.ts";
import type { Call } from "#shared/operations/table.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import type { MainWindow } from "./main-window.ts";
import { asset } from "./paths.ts";
import { trayLines, trayTip } from "./tray-words.ts";
import type { Workspaces } from "./workspaces.ts";

const LINE: Item = { type: "separator" };
const MAX_UNSHOWN = 3;

/** The icon in the tray, whose menu shows the gauges. */
export class GaugeTray {
  readonly update = throttle(() => void this.#rebuild().catch(console.error), 2 * SECOND, {
    edges: ["trailing"],
  });
  readonly #window: MainWindow;
  readonly #workspaces: Workspaces;
  #tray: Tray | undefined;
  #labels = "";
  /** The titles of notifications that the system did not show, until the window is looked at. */
  #unshown: string[] = [];

  constructor(window: MainWindow, workspaces: Workspaces) {
    this.#window = window;
    this.#workspaces = workspaces;
    // A gauge can reset or grow stale with nothing written.
    setInterval(this.update, MINUTE);
    app.on("browser-window-focus", () => this.#setUnshown([]));
  }

  /** Draws the eye to a notification that the system did not show. */
  flag(title: string): void {
    if (BrowserWindow.getFocusedWindow()) return;
    app.dock?.bounce();
    this.#setUnshown([title, ...this.#unshown].slice(0, MAX_UNSHOWN));
  }

  #setUnshown(titles: string[]): void {
    this.#unshown = titles;
    this.update();
  }

  async #rebuild(): Promise<void> {
    const { shown } = this.#workspaces;
    const call = shown && callAs(shown.core.dispatch, "window");
    const accounts = call ? (await call("usage_overview", {})).accounts : [];
    const items: Item[] = [
      ...this.#unshown.map((label) => ({ label, click: () => this.#window.show() })),
      LINE,
      ...(shown?.isDemo ? [{ label: "Sample accounts", enabled: false }] : []),
      ...trayLines(accounts).map((label) => ({ label, click: () => this.#window.show("usage") })),
      LINE,
      ...(call ? await this.#ruleItems(call) : []),
      LINE,
      { label: "Open Spillway", click: () => this.#window.show() },
      { label: "Quit Spillway", role: "quit" },
    ];

    // Replacing a menu closes it under the user's pointer.
    const labels = items.map(({ label }) => label).join("\n");
    if (labels === this.#labels) return;
    this.#labels = labels;
    this.#tray ??= this.#create();
    if (system.hasDock) this.#tray.setTitle(this.#unshown.length > 0 ? "!" : "");
    this.#tray.setToolTip(shown?.isDemo ? "Spillway: sample accounts" : trayTip(accounts));
    this.#tray.setContextMenu(Menu.buildFromTemplate(items));
  }

  async #ruleItems(call: Call): Promise<Item[]> {
    const { pausedUntil, override } = await call("launch_controls", {});
    const pause = (minutes: number | null): void =>
      void call("quota_rules_pause", { minutes }).catch(console.error);
    const endOverride = (): void => void call("launch_override_clear", {}).catch(console.error);

    return [
      { label: "Quota rules…", click: () => this.#window.show("rules") },
      pausedUntil
        ? { label: "Resume rules", click: () => pause(null) }
        : { label: "Pause rules for an hour", click: () => pause(60) },
      ...(override ? [{ label: "Turn off the launch override", click: endOverride }] : []),
    ];
  }

  #create(): Tray {
    const tray = new Tray(asset(system.hasDock ? "trayTemplate.png" : "tray.png"));
    if (!system.hasDock) tray.on("click", () => this.#window.show());
    return tray;
  }
}
