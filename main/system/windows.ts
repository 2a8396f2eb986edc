import { renameSync } from "node:fs";
import { join } from "node:path";
import { SECOND } from "#shared/time.ts";
import { askTool, sendSignal } from "./processes.ts";
import type { System } from "./system.ts";
import { POWERSHELL_FOLDER, windowsTool } from "./windows-tools.ts";

const IN_USE = ["EPERM", "EACCES", "EBUSY"];
const WAIT_FOR_READERS = 2 * SECOND;

export const windows: System = {
  name: "windows",
  homeVariable: "USERPROFILE",
  dataFolder: (home, env) => join(env.APPDATA || join(home, "AppData", "Roaming"), "Spillway"),
  isOnNetwork: (folder) => /^\\\\(?![?.]\\)/.test(folder),
  isPosix: false,
  programEndings: [".exe", ".bat", ".cmd"],
  maxArgumentBytes: 30_000,
  hasCmdLaunchers: true,
  renameOver,
  hasDock: false,
  isFreedesktop: false,

  processes: {
    answersCheaply: false,
    identityOf: () => undefined,
    isZombie: () => false,
    startTimeOf(pid) {
      const script = `(Get-Process -Id ${pid}).StartTime.ToUniversalTime().ToString('o')`;
      const powerShell = windowsTool(`${POWERSHELL_FOLDER}/powershell.exe`);
      return Date.parse(askTool(powerShell, ["-NoProfile", "-Command", script])) || undefined;
    },
    // These four serve moves in a terminal, which Windows does not have.
    statusOf: () => ({ isStopped: false, isInForeground: false, leadsSession: false }),
    commandLineOf: () => "",
    lookAtTree: () => () => [],
    openFilesOf: () => [],
    signalTree(pid) {
      askTool(windowsTool("taskkill.exe"), ["/pid", `${pid}`, "/t", "/f"]);
      // taskkill needs a service that can be slow or off, and our caller waits for the end.
      sendSignal(pid, "SIGKILL");
    },
  },
};

/** Windows refuses while any process has either file open, as a virus scanner briefly does. */
function renameOver(from: string, to: string): void {
  for (const deadline = Date.now() + WAIT_FOR_READERS; ;) {
    try {
      return renameSync(from, to);
    } catch (error) {
      const { code = "" } = error as NodeJS.ErrnoException;
      if (!IN_USE.includes(code) || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}
