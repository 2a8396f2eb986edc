import { app, type BrowserWindow, dialog, nativeTheme, shell } from "electron";
import type { z } from "zod";
import { recoverStore } from "#main/setup/recover.ts";
import { dataFolder } from "#main/store/data-folder.ts";
import { statOf } from "#main/system/files.ts";
import type { desktopOperations } from "#shared/operations/desktop.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Handlers } from "#shared/operations/operation.ts";
import { loginAwaitsApproval, setStartAtLogin, startsAtLogin } from "./login-item.ts";
import type { MainWindow } from "./main-window.ts";
import type { PreferenceStore } from "./preferences.ts";
import type { SignInRunner } from "./sign-in-runner.ts";
import { INSTALLATION, type Workspaces } from "./workspaces.ts";

interface Desktop {
  window: MainWindow;
  preferences: PreferenceStore;
  workspaces: Workspaces;
  signIn: SignInRunner;
  demoOnly: boolean;
}

export function desktopHandlers(desktop: Desktop): Handlers<typeof desktopOperations> {
  const { window, preferences, workspaces, signIn, demoOnly } = desktop;
  const shownFolder = (): string => workspaces.shown?.core.store.folder ?? dataFolder(process.env);

  return {
    desktop_state() {
      const { theme, keepInTray, welcomed } = preferences.store;
      return {
        version: app.getVersion(),
        demo: workspaces.shown?.isDemo ?? false,
        dataFolder: shownFolder(),
        storeFailure: workspaces.shown ? null : workspaces.failure,
        loginAwaitsApproval: !demoOnly && loginAwaitsApproval(),
        preferences: { theme, keepInTray, welcomed, startAtLogin: !demoOnly && startsAtLogin() },
      };
    },
    desktop_preferences_set({ startAtLogin, ...stored }) {
      if (startAtLogin !== undefined) setStartAtLogin(startAtLogin);
      preferences.set(stored);
      if (stored.theme) nativeTheme.themeSource = stored.theme;
      return {};
    },
    desktop_unsaved_set({ isUnsaved }) {
      window.hasUnsavedEdit = isUnsaved;
      return {};
    },
    desktop_choose_path: async (request) => ({ path: await choosePath(window.native, request) }),
    async desktop_show_data_folder() {
      const failure = await shell.openPath(shownFolder());
      if (failure) throw new OperationError("unavailable", failure);
      return {};
    },
    desktop_show_file({ path }) {
      if (!statOf(path)) throw new OperationError("not-found", `There is no file ${path}.`);
      shell.showItemInFolder(path);
      return {};
    },
    desktop_reopen_store() {
      workspaces.openOwn();
      if (workspaces.failure) throw new OperationError("unavailable", workspaces.failure.message);
      return {};
    },
    async desktop_recover_store() {
      const recovery = await recoverStore(INSTALLATION);
      workspaces.openOwn();
      return recovery;
    },
    async desktop_demo({ on }) {
      if (on) await workspaces.openDemo();
      else if (demoOnly) app.quit();
      else await workspaces.closeDemo();
      // A fresh page, so that nothing read or typed on one side shows on the other.
      if (!demoOnly) window.reload();
      return {};
    },
    async sign_in_start({ accountId, ...size }) {
      await signIn.start(workspaces.shownCore(), accountId, size);
      return {};
    },
    sign_in_type({ text }) {
      signIn.type(text);
      return {};
    },
    async sign_in_open_link() {
      if (signIn.link) await shell.openExternal(signIn.link);
      return {};
    },
    sign_in_cancel() {
      signIn.cancel();
      return {};
    },
  };
}

async function choosePath(
  parent: BrowserWindow,
  request: z.output<typeof desktopOperations.desktop_choose_path.input>,
): Promise<string | null> {
  const { kind, title, defaultPath, extensions } = request;
  const filters = extensions && [{ name: extensions.join(", "), extensions }];
  if (kind === "save") {
    return (await dialog.showSaveDialog(parent, { title, defaultPath, filters })).filePath || null;
  }

  const { filePaths } = await dialog.showOpenDialog(parent, {
    title,
    defaultPath,
    filters,
    // Account folders are hidden ones.
    properties: [kind === "folder" ? "openDirectory" : "openFile", "showHiddenFiles"],
  });
  return filePaths[0] ?? null;
}
