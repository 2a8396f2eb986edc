import { join } from "node:path";
import { askPosixTool, POSIX, signalGroup } from "./posix.ts";
import { idsIn } from "./processes.ts";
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
    // Not `pgrep -P`, which on a Mac leaves out whoever asks, and all above them.
    lookAtTree() {
      const rows = askPosixTool("ps", "-A", "-o", "pid=", "-o", "ppid=").split("\n").map(idsIn);
      return (pid) => rows.flatMap(([child, parent]) => (child && parent === pid ? child : []));
    },
    openFilesOf: (pid) =>
      askPosixTool("lsof", "-nPw", "-Fn", "-p", `${pid}`)
        .split("\n")
        .flatMap((line) => (line.startsWith("n") ? unescaped(line.slice(1)) : [])),
    signalTree: signalGroup,
  },
};

function ps(column: string, pid: number): string {
  return askPosixTool("ps", "-ww", "-o", `${column}=`, "-p", `${pid}`);
}

/** Depending on the locale, lsof writes each byte beyond ASCII as `\xNN`. */
function unescaped(name: string): string {
  return name.replaceAll(/(\\x[\da-f]{2})+/g, (bytes) =>
    Buffer.from(bytes.replaceAll("\\x", ""), "hex").toString(),
  );
}
