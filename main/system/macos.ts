import { join } from "node:path";
import { POSIX, signalGroup } from "./posix.ts";
import { askTool, idsIn } from "./processes.ts";
import type { System } from "./system.ts";

export const macos: System = {
  ...POSIX,
  name: "macos",
  dataFolder: (home) => join(home, "Library", "Application Support", "Spillway"),
  hasDock: true,
  isFreedesktop: false,

  // Only options that Linux's tools share, so that tests there run these very lines.
  processes: {
    answersCheaply: false,
    identityOf: () => undefined,
    isZombie: () => false,
    startTimeOf: (pid) => Date.parse(`${ps("lstart", pid)} UTC`) || undefined,
    statusOf(pid) {
      const state = ps("stat", pid);
      return {
        isStopped: state.includes("T"),
        isInForeground: state.includes("+"),
        leadsSession: state.includes("s"),
      };
    },
    commandLineOf: (pid) => ps("args", pid),
    childrenOf: (pid) => idsIn(ask("pgrep", "-P", `${pid}`)),
    openFilesOf: (pid) =>
      ask("lsof", "-nPw", "-Fn", "-p", `${pid}`)
        .split("\n")
        .flatMap((line) => (line.startsWith("n") ? line.slice(1) : [])),
    signalTree: signalGroup,
  },
};

function ps(column: string, pid: number): string {
  return ask("ps", "-ww", "-o", `${column}=`, "-p", `${pid}`);
}

/** The system's own tool, whatever the user has on PATH. Dates come in English, and names whole. */
function ask(tool: string, ...args: string[]): string {
  return askTool(tool, args, { PATH: "/bin:/usr/bin:/usr/sbin", TZ: "UTC", LANG: "en_US.UTF-8" });
}
