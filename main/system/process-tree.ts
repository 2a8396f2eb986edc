import { system } from "./this-system.ts";

/** Calls back whenever this child of ours is suspended. Returns what stops that. */
export function onSuspended(pid: number, listener: () => void): () => void {
  const look = (): void => {
    // Without /proc the look is a child too, and its own SIGCHLD would ask for the next, for ever.
    process.off("SIGCHLD", look);
    const { isStopped } = system.processes.statusOf(pid);
    process.on("SIGCHLD", look);
    if (isStopped) listener();
  };
  process.on("SIGCHLD", look);
  return () => process.off("SIGCHLD", look);
}

/** Children, then grandchildren, to this depth. */
export function descendantsOf(pid: number, depth: number): number[] {
  const childrenOf = system.processes.lookAtTree();
  const found: number[] = [];
  for (let parents = [pid]; depth > 0 && parents.length > 0; depth--) {
    parents = parents.flatMap(childrenOf);
    found.push(...parents);
  }
  return found;
}
