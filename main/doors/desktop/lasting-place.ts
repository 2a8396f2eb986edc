import { accessSync, constants } from "node:fs";
import { app, dialog } from "electron";
import { attempt } from "es-toolkit";
import { system } from "#main/system/this-system.ts";

/**
 * Shims and the login item name this app's path, which must outlast it. That of a disk image does
 * not, nor the read-only copy that macOS runs of an app in Downloads. False when we are to end.
 */
export async function ensureLastingPlace(): Promise<boolean> {
  if (!system.hasDock || !isOnPassingDisk(app.getAppPath())) return true;

  const { response } = await dialog.showMessageBox({
    message: "Move Spillway to Applications?",
    detail: "It runs from a place that will go away, and your quota rules would stop with it.",
    buttons: ["Move to Applications", "Quit"],
    cancelId: 1,
  });
  // After a move, Electron starts the new copy and ends this one.
  if (response !== 0 || !app.moveToApplicationsFolder()) app.exit();
  return false;
}

function isOnPassingDisk(path: string): boolean {
  const [error] = attempt<void, NodeJS.ErrnoException>(() => accessSync(path, constants.W_OK));
  return path.includes("/AppTranslocation/") || error?.code === "EROFS";
}
