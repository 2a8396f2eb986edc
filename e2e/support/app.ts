import {
  _electron,
  test as base,
  type ElectronApplication,
  expect,
  type JSHandle,
  type Locator,
  type Page,
} from "@playwright/test";
import { COLOUR_RULES, violationsOn } from "./axe.ts";
import { REPO } from "./paths.ts";
import { type Clis, createSandbox, type Sandbox } from "./sandbox.ts";
import { PATIENCE_MS } from "./wait.ts";

export { expect };

export interface LaunchOptions {
  args?: string[];
  env?: Record<string, string>;
  /** It gets `env` alone, and nothing of the box's. */
  isBare?: boolean;
  /** A packaged app's program, in place of Electron over this repository's build. */
  executablePath?: string;
}

/** Real Electron in a sandbox. */
export class App {
  /**
   * Evaluate only async functions here. The call can land amid the main process's own work, where
   * a plain result is garbage-collected before it is sent.
   */
  readonly electron: ElectronApplication;
  readonly page: Page;
  /** What the page threw or logged as an error. */
  readonly errors: string[] = [];

  static async launch(box: Pick<Sandbox, "env" | "project">, options: LaunchOptions = {}) {
    const { args = [], env, isBare, executablePath } = options;
    const electron = await _electron.launch({
      executablePath,
      args: executablePath ? args : [REPO, ...args],
      // As from a terminal, where the app takes its environment as it is.
      env: { ...(!isBare && { TERM: "xterm", ...box.env }), ...env },
      cwd: box.project,
      // The app's own theme decides, not Playwright's.
      colorScheme: null,
    });
    return new App(electron, await electron.firstWindow());
  }

  private constructor(electron: ElectronApplication, page: Page) {
    this.electron = electron;
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.errors.push(error.stack ?? error.message));
    page.on("console", (line) => line.type() === "error" && this.errors.push(line.text()));
  }

  /** A provider's badge in the footer. */
  badge(provider: string): Locator {
    return this.page.locator("footer").getByRole("button", { name: provider });
  }

  dialog(name: string): Locator {
    return this.page.getByRole("dialog", { name, exact: true });
  }

  /** Clicks the button with exactly this name, or one that matches. */
  async press(name: string | RegExp, within: Locator | Page = this.page): Promise<void> {
    await within.getByRole("button", { name, exact: true }).click();
  }

  /** Opens a page of the sidebar and, in Settings, one of its sections. */
  async goTo(page: string, section?: string): Promise<void> {
    await this.press(page, this.page.getByRole("navigation", { name: "Pages" }));
    if (!section) return;
    await this.press(section, this.page.getByRole("navigation", { name: "Settings sections" }));
  }

  /** The select with this label. Its name is its value, then its label. */
  select(label: string, within: Locator | Page = this.page): Locator {
    return within
      .getByRole("button", { name: new RegExp(`${label}$`) })
      .and(this.page.locator("[aria-haspopup=listbox]"));
  }

  async choose(label: string, option: string, within?: Locator): Promise<void> {
    await this.select(label, within).click();
    await this.page.getByRole("option", { name: option, exact: true }).click();
    await expect(this.page.getByRole("listbox")).toBeHidden();
  }

  /** Clicks an item of the native menu. */
  async menu(id: string): Promise<void> {
    await this.page.locator("footer").waitFor();
    await this.electron.evaluate(async ({ Menu }, item) => {
      while (!Menu.getApplicationMenu()) await new Promise((retry) => setTimeout(retry, 20));
      Menu.getApplicationMenu()!.getMenuItemById(item)!.click();
    }, id);
  }

  nativeWindow(): Promise<JSHandle<Electron.BrowserWindow>> {
    return this.electron.evaluateHandle(
      async ({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!,
    );
  }

  async resize(width: number, height: number): Promise<void> {
    const window = await this.nativeWindow();
    await window.evaluate(async (it, size) => it.setContentSize(size.width, size.height), {
      width,
      height,
    });
    await this.page.waitForFunction((wanted) => innerWidth === wanted, width);
  }

  async setTheme(theme: "light" | "dark"): Promise<void> {
    await this.electron.evaluate(
      async ({ nativeTheme }, to) => void (nativeTheme.themeSource = to),
      theme,
    );
    await this.page.waitForFunction(
      (to) => matchMedia(`(prefers-color-scheme: ${to})`).matches,
      theme,
    );
    await this.settled();
  }

  /** Waits out fades and slides. A spinner never ends, so it is not waited for. */
  async settled(): Promise<void> {
    await this.page.waitForFunction(() =>
      document
        .getAnimations()
        .every(
          ({ playState, effect }) =>
            playState !== "running" || effect?.getTiming().iterations === Infinity,
        ),
    );
  }

  /** Runs axe over what is on screen, in both themes. */
  async expectAccessible(): Promise<void> {
    // A card or a toast can arrive at any moment, and would be measured as it fades in.
    await this.page.emulateMedia({ reducedMotion: "reduce" });
    await this.setTheme("dark");
    expect(await violationsOn(this.page, COLOUR_RULES), "axe in the dark theme").toEqual([]);
    await this.setTheme("light");
    expect(await violationsOn(this.page), "axe in the light theme").toEqual([]);
  }

  /** Answers the next native file or folder dialog. */
  async answerPathDialog(path: string): Promise<void> {
    await this.electron.evaluate(async ({ dialog }, filePath) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, path);
  }

  /** Quits, and says yes if the app asks whether to end what is running. */
  async close(): Promise<void> {
    if (this.page.isClosed()) return this.electron.close();
    await this.electron.evaluate(async ({ dialog }) => {
      dialog.showMessageBox = async () => ({ response: 0, checkboxChecked: false });
    });
    await this.electron.close();
  }
}

interface Fixtures {
  clis: Clis;
  box: Sandbox;
  /** Every app that it starts is closed after the test, which fails if a page logged an error. */
  launch: (options?: LaunchOptions) => Promise<App>;
}

/** `test("…", async ({ box, launch }) => …)`; `test.use({ clis: "real" })` for the makers' CLIs. */
export const test = base.extend<Fixtures>({
  clis: ["fake", { option: true }],

  box: async ({ clis }, use) => {
    const box = await createSandbox({ clis });
    await use(box);
    await box.dispose();
  },

  launch: async ({ box }, use) => {
    const apps: App[] = [];
    await use(async (options) => {
      apps.push(await App.launch(box, options));
      return apps.at(-1)!;
    });
    for (const app of apps) await app.close();
    expect(apps.flatMap(({ errors }) => errors)).toEqual([]);
  },
});
