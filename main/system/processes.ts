import { SECOND } from "#shared/time.ts";

/** True too of one that has ended and is not yet reaped, which `hasEnded` tells apart. */
export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** A negative id names a group. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended by itself.
  }
}

/** The environment that makes our own runtime act as Node, even when it is Electron. */
export const AS_NODE = process.versions.electron ? { ELECTRON_RUN_AS_NODE: "1" } : {};

/** What one of the system's own tools prints. Empty if it fails. */
export function askTool(tool: string, args: string[], env?: NodeJS.ProcessEnv): string {
  // Loaded here, as a shim has this file and must not pay for that module.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const options = { env, encoding: "utf8", timeout: 5 * SECOND, windowsHide: true } as const;
  return spawnSync(tool, args, options).stdout?.trim() ?? "";
}

export function idsIn(list: string): number[] {
  return (list.match(/\d+/g) ?? []).map(Number);
}
