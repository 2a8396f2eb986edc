// npm runs this after `npm ci`, before `npm pack`, and to install from a Git URL. It builds.
import { spawnSync } from "node:child_process";

const { env } = process;

// npm would link its own temporary clone, then delete it: https://github.com/npm/cli/issues/3692
const isLinkedClone =
  process.cwd().includes("git-clone") &&
  env.npm_config_global === "true" &&
  env.npm_config_install_links !== "true";

if (isLinkedClone) {
  console.error("To install Spillway globally from a Git URL, add --install-links.");
  process.exit(1);
}

// install.mjs runs ahead of a build, which would otherwise start it again.
if (!env.SPILLWAY_INSTALLING) {
  const { status } = spawnSync("npm run --silent build", { shell: true, stdio: "inherit" });
  process.exit(status ?? 1);
}
