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
