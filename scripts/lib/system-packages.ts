import { attempt, type Command, Failure, hasProgram, isRoot, run, say } from "./run.ts";

/**
 * Installs Debian packages if that takes no password, and otherwise fails with the line to run.
 * `missing` names the need in words that hold on any Linux. A package may be "this | that".
 */
export async function installSystemPackages(missing: string, packages: string[]): Promise<void> {
  if (!hasProgram("apt-get")) {
    throw new Failure(`Missing: ${missing}. Install with your package manager, then try again.`);
  }
  if (!isRoot && !attempt(["sudo", "-n", "apt-get", "--version"]).ok) {
    throw new Failure(`Missing: ${missing}. Run: sudo apt-get satisfy "${packages.join(", ")}"`);
  }

  say(`Installing system packages for ${missing}…`);
  const aptGet: Command = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"];
  const privileged: Command = isRoot ? aptGet : ["sudo", "-n", ...aptGet];
  // One unreachable source fails the update, yet the others may hold all that we need.
  attempt([...privileged, "update"]);
  await run([...privileged, "satisfy", "--no-install-recommends", "--no-remove", ...packages]);
}

/** What the tests' lived-in machine runs. Each is also the name of its Debian package. */
export async function ensureUserTools(): Promise<void> {
  // Windows has no lived-in machine.
  if (process.platform === "win32") return;
  const missing = ["git", "tmux", "zsh", "fish", "lsof"].filter((name) => !hasProgram(name));
  if (missing.length > 0) await installSystemPackages(missing.join(", "), missing);
}
