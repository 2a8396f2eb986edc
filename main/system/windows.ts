import { join } from "node:path";
import { askTool } from "./processes.ts";
import type { System } from "./system.ts";

export const windows: System = {
  name: "windows",
  homeVariable: "USERPROFILE",
  dataFolder: (home, env) => join(env.APPDATA || join(home, "AppData", "Roaming"), "Spillway"),
  isOnNetwork: (folder) => /^\\\\(?![?.]\\)/.test(folder),
  isPosix: false,
  programEndings: [".exe", ".cmd"],
  maxArgumentBytes: 30_000,
  hasCmdLaunchers: true,
  hasDock: false,
  isFreedesktop: false,

  processes: {
    answersCheaply: false,
    identityOf: () => undefined,
    isZombie: () => false,
    startTimeOf(pid) {
      const script = `(Get-Process -Id ${pid}).StartTime.ToUniversalTime().ToString('o')`;
      return Date.parse(askTool("powershell", ["-NoProfile", "-Command", script])) || undefined;
    },
    // These four serve moves in a terminal, which Windows does not have.
    statusOf: () => ({ isStopped: false, isInForeground: false, leadsSession: false }),
    commandLineOf: () => "",
    lookAtTree: () => () => [],
    openFilesOf: () => [],
    signalTree: (pid) => void askTool("taskkill", ["/pid", `${pid}`, "/t", "/f"]),
  },
};
