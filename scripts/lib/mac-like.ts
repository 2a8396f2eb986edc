import { join } from "node:path";
import { attempt, type Command, Failure, hasProgram, isRoot, say } from "./run.ts";
import { installSystemPackages } from "./system-packages.ts";

/** By the Debian package that brings each. */
const TOOLS = { procps: "ps", strace: "strace", mount: "mount" };

const ZPROFILE = join(import.meta.dirname, "../../e2e/fixtures/path-helper.zsh");

/** These mounts are seen by the command alone, and end with it. */
const IN_OWN_MOUNTS: Command = [
  "unshare",
  "--mount",
  "--propagation=private",
  "bash",
  "-ec",
  `mount --bind /bin/bash "$(readlink -f /bin/sh)"
  for file in /etc/zsh/zprofile /etc/zprofile; do [ ! -f $file ] || mount --bind "$0" $file; done
  exec "$@"`,
  ZPROFILE,
];

/** Returns what wraps a command so that its /bin/sh is bash, and its zsh sorts PATH as a Mac's does. */
export async function withMacShells(): Promise<(command: Command) => Command> {
  if (process.platform !== "linux")
    throw new Failure("The Mac-like run imitates a Mac on Linux. Here, run `npm test`.", 0);

  const missing = Object.entries(TOOLS).filter(([, program]) => !hasProgram(program));
  const packages = missing.map(([name]) => name);
  if (packages.length > 0) await installSystemPackages(packages.join(", "), packages);

  const trial = attempt([...IN_OWN_MOUNTS, "true"]);
  if (trial.ok) {
    process.env.SPILLWAY_TEST_MAC_LIKE = "with-mounts";
    return (command) => [...IN_OWN_MOUNTS, ...command];
  }

  process.env.SPILLWAY_TEST_MAC_LIKE = "without-mounts";
  const cause = isRoot ? trial.stderr.trim() : "that takes root";
  say(
    `No mount namespace can be made here (${cause}). SKIPPED: bash as /bin/sh, a Mac's order of PATH, and the tests that mount a disk. The other conditions hold.`,
  );
  return (command) => command;
}
