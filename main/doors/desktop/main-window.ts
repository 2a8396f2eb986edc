import { once } from "node:events";
import { app, BrowserWindow, ipcMain, nativeTheme, type Rectangle, screen } from "electron";
import { delay } from "es-toolkit";
import { system } from "#main/system/this-system.ts";
import type { Destination, IpcChannel, Transport } from "#shared/operations/desktop.ts";
import type { Reply } from "#shared/operations/table.ts";
import { SECOND } from "#shared/time.ts";
import { DEV_SERVER, lockDownPage } from "./lock-down.ts";
import { asset, PAGE, PRELOAD } from "./paths.ts";
import type { PreferenceStore } from "./preferences.ts";

const CALL: IpcChannel = "spillway:call";
const EVENT: IpcChannel = "spillway:event";

const STRANGER: Reply = {
  ok: false,
  error: { code: "forbidden", message: "Only Spillway's own window may call." },
};

/** The one window, and the only door between it and the core. */
export class MainWindow {
  hasUnsavedEdit = false;
  readonly #preferences: PreferenceStore;
  #window: BrowserWindow | undefined;
  #serve: (call: Transport["call"]) => void = () => {};

  constructor(preferences: PreferenceStore) {
    this.#preferences = preferences;
    nativeTheme.themeSource = preferences.get("theme");

    const served = new Promise<Transport["call"]>((resolve) => (this.#serve = resolve));
    ipcMain.handle(CALL, async ({ senderFrame }, name: unknown, input: unknown) => {
      const isOurs = senderFrame === this.#window?.webContents.mainFrame;
      return JSON.stringify(isOurs ? await (await served)(String(name), input) : STRANGER);
    });
  }

  /** The parent for native dialogs. */
  get native(): BrowserWindow {
    return (this.#window ??= this.#create());
  }

  /** Resolves once the page has something on screen. At once if there is no window. */
  async drawn(): Promise<void> {
    if (this.#window) await Promise.race([once(this.#window, "ready-to-show"), delay(SECOND)]);
  }

  /** Calls that came before this have been waiting. */
  serve(call: Transport["call"]): void {
    this.#serve(call);
  }

  show(destination?: Destination): void {
    const window = this.native;
    if (window.isMinimized()) window.restore();
    window.show();
    if (!destination) return;

    const navigate = (): void => this.send("navigate", destination);
    if (window.webContents.isLoading()) window.webContents.once("did-stop-loading", navigate);
    else navigate();
  }

  send(event: string, payload: unknown): void {
    this.#window?.webContents.send(EVENT, event, payload);
  }

  reload(): void {
    this.#window?.reload();
  }

  /** Closes it for good, where the user's own close only hides it. */
  destroy(): void {
    if (!this.#window) return;
    this.#remember(this.#window);
    this.#window.destroy();
    this.#window = undefined;
  }

  #create(): BrowserWindow {
    const window = new BrowserWindow({
      width: 1180,
      height: 760,
      ...ifOnScreen(this.#preferences.get("bounds")),
      minWidth: 900,
      minHeight: 560,
      show: false,
      title: "Spillway",
      icon: system.hasDock ? undefined : asset("icon-256.png"),
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? "#0a0b0d" : "#f3f3f4",
      webPreferences: {
        preload: PRELOAD,
        contextIsolation: true,
        sandbox: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    if (this.#preferences.get("maximized")) window.maximize();
    lockDownPage(window.webContents);

    // Hidden, not closed, so that an edit in progress is still there when it comes back.
    window.on("close", (event) => {
      event.preventDefault();
      this.#remember(window);
      if (this.#preferences.get("keepInTray")) window.hide();
      else app.quit();
    });
    window.on("closed", () => (this.#window = undefined));
    window.webContents.on("did-navigate", () => (this.hasUnsavedEdit = false));
    window.webContents.on("render-process-gone", (_, { reason }) => {
      if (reason !== "crashed" && reason !== "oom") return;
      // Not at once, or a page that crashes as it loads would do so without end.
      window.once("focus", () => window.reload());
    });

    void (DEV_SERVER ? window.loadURL(DEV_SERVER) : window.loadFile(PAGE));
    return window;
  }

  #remember(window: BrowserWindow): void {
    this.#preferences.set({ bounds: window.getNormalBounds(), maximized: window.isMaximized() });
  }
}

/** The monitor that it was last on may be unplugged. */
function ifOnScreen(bounds: Rectangle | undefined): Partial<Rectangle> | undefined {
  if (!bounds) return undefined;

  const { x, y, width, height } = screen.getDisplayMatching(bounds).workArea;
  const overlaps =
    bounds.x < x + width &&
    bounds.x + bounds.width > x &&
    bounds.y < y + height &&
    bounds.y + bounds.height > y;
  return overlaps ? bounds : undefined;
}
