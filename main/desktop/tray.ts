import { Menu, type MenuItemConstructorOptions as Item, Tray } from "electron";
import { throttle } from "es-toolkit";
import { callAs } from "#main/dispatcher.ts";
import type { Call } from "#shared/operations/table.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import type { MainWindow } from "./main-window.ts";
import { asset } from "./paths.ts";
import { trayLines } from "./tray-lines.ts";
import type { Workspaces } from "./workspaces.ts";

const LINE: Item = { type: "separator" };

/** The icon in the tray, whose menu shows the gauges. */
export class GaugeTray {
  readonly update = throttle(() => void this.#rebuild().catch(console.error), SECOND, {
    edges: ["trailing"],
  });
  readonly #window: MainWindow;
  readonly #workspaces: Workspaces;
  #tray: Tray | undefined;
  #labels = "";

  constructor(window: MainWindow, workspaces: Workspaces) {
    this.#window = window;
    this.#workspaces = workspaces;
    // A gauge can reset or grow stale with nothing written.
    setInterval(this.update, MINUTE);
  }

  async #rebuild(): Promise<void> {
    const { shown } = this.#workspaces;
    const items: Item[] = [
      ...(shown?.isDemo ? [{ label: "Sample accounts", enabled: false }] : []),
      ...(shown ? await this.#gaugeItems(callAs(shown.core.dispatch, "window")) : []),
      LINE,
      { label: "Open Spillway", click: () => this.#window.show() },
      { label: "Quit Spillway", role: "quit" },
    ];

    // Replacing a menu closes it under the user's pointer.
    const labels = items.map(({ label }) => label).join("\n");
    if (labels === this.#labels) return;
    this.#labels = labels;
    (this.#tray ??= this.#create()).setContextMenu(Menu.buildFromTemplate(items));
  }

  async #gaugeItems(call: Call): Promise<Item[]> {
    const { accounts } = await call("usage_overview", {});
    const { pausedUntil } = await call("launch_controls", {});
    const pause = (minutes: number | null): void =>
      void call("quota_rules_pause", { minutes }).catch(console.error);

    return [
      ...trayLines(accounts).map((label) => ({ label, click: () => this.#window.show("usage") })),
      LINE,
      { label: "Quota rules…", click: () => this.#window.show("rules") },
      pausedUntil
        ? { label: "Resume rules", click: () => pause(null) }
        : { label: "Pause rules for an hour", click: () => pause(60) },
    ];
  }

  #create(): Tray {
    const isMac = process.platform === "darwin";
    const tray = new Tray(asset(isMac ? "trayTemplate.png" : "tray.png"));
    tray.setToolTip("Spillway");
    if (!isMac) tray.on("click", () => this.#window.show());
    return tray;
  }
}
