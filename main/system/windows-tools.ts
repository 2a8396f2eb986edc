import { join } from "node:path";

export const POWERSHELL_FOLDER = "WindowsPowerShell/v1.0";

/** By its full path: Windows would look for a bare name in the user's project first. */
export function windowsTool(name: string): string {
  return join(process.env.SystemRoot ?? String.raw`C:\Windows`, "System32", name);
}
