import { attempt, type Command, hasProgram, isRoot, say } from "./run.ts";
import { installSystemPackages } from "./system-packages.ts";

const LOOPBACK_ONLY: Command = [
  "unshare",
  "-n",
  "sh",
  "-c",
  'ip link set lo up && exec "$@"',
  "sh",
];

/** Returns what wraps a command so that it has no network but loopback, where we have the right. */
export async function loopbackOnly(): Promise<(command: Command) => Command> {
  if (process.platform === "linux" && isRoot) {
    if (!hasProgram("ip")) await installSystemPackages("the ip command", ["iproute2"]);
    if (attempt([...LOOPBACK_ONLY, "true"]).ok) return (command) => [...LOOPBACK_ONLY, ...command];
  }

  say("No network namespace can be made here. The tests' own proxy still refuses outside hosts.");
  return (command) => command;
}
