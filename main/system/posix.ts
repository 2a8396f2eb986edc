// What Linux and macOS have in common.
import { renameSync } from "node:fs";
import { askTool, sendSignal } from "./processes.ts";
import type { System } from "./system.ts";

/** How `df` names a disk on a server: `host:/path` for NFS and sshfs, `//host/share` for SMB. */
const SERVER = /^([^\s/]+:|\/\/|AFS\s)/;

export const POSIX = {
  homeVariable: "HOME",
  isOnNetwork: (folder) => SERVER.test(askPosixTool("df", "-P", folder).split("\n")[1] ?? ""),
  isPosix: true,
  programEndings: [""],
  maxArgumentBytes: 120_000,
  hasCmdLaunchers: false,
  renameOver: (from, to) => renameSync(from, to),
} satisfies Partial<System>;

export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  sendSignal(-leader, signal);
}

/** The system's own tool, whatever the user has on PATH. Dates come in English, and names whole. */
export function askPosixTool(tool: string, ...args: string[]): string {
  const env = { PATH: "/bin:/usr/bin:/usr/sbin", TZ: "UTC", LC_CTYPE: "en_US.UTF-8" };
  return askTool(tool, args, env);
}
