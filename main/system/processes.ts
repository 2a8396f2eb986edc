export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** The environment that makes our own runtime act as Node, even when it is Electron. */
export const AS_NODE = process.versions.electron ? { ELECTRON_RUN_AS_NODE: "1" } : {};
