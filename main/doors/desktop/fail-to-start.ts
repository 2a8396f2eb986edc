import { app, dialog } from "electron";

export function failToStart(error: unknown): void {
  dialog.showErrorBox("Spillway could not start", String(error));
  app.exit(1);
}
