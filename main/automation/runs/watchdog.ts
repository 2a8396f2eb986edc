import { spawn } from "node:child_process";
import { system } from "#main/system/this-system.ts";

/** Its input ends when we do, however we end. A line lets the agent go. */
const WATCHDOG = `read -r _ || { kill -s TERM -- "-$1" && sleep 3 && kill -s KILL -- "-$1"; }`;

/**
 * Ends an agent's process group if this process dies, as nothing would then hold it to its time
 * limit. Returns what stops the watchdog.
 */
export function startWatchdog(pid: number): () => void {
  if (!system.isPosix) return () => {};

  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "sh", String(pid)], {
    cwd: "/",
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  for (const part of [watchdog, watchdog.stdin]) part.on("error", () => {});
  return () => void watchdog.stdin.end("\n");
}

/** For an agent whose host and watchdog are both gone. */
export function endOrphan(pid: number): void {
  system.processes.signalTree(pid, "SIGKILL");
}
