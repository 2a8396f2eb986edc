// What Linux and macOS have in common.
import { sendSignal } from "./processes.ts";
import type { System } from "./system.ts";

export const POSIX = {
  homeVariable: "HOME",
  isPosix: true,
  programEndings: [""],
  maxArgumentBytes: 120_000,
  hasCmdLaunchers: false,
} satisfies Partial<System>;

export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  sendSignal(-leader, signal);
}
