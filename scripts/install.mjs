// Installs the working folder's packages, unless they already match its lock file.
// Plain JavaScript, as it runs on the machine's own Node before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

function isCurrent([path, { version, optional }]) {
  if (path === "") return true;
  const manifest = `${path}/package.json`;
  return existsSync(manifest) ? readJson(manifest).version === version : optional;
}

// npm writes this file last, so an install that was cut short has none.
const installed = existsSync("node_modules/.package-lock.json");

if (!installed || !Object.entries(readJson("package-lock.json").packages).every(isCurrent)) {
  console.error(`Installing the packages of ${process.cwd()}…`);
  // Not `npm ci`: it deletes the Electron runtime that is already there, and refuses the lock file
  // of e2e/real-clis, which lists Grok's binary for one platform only.
  // `--no-global`, as `npm install --global` of a Git URL comes here with its flag set.
  const { status } = spawnSync(
    "npm install --no-save --include=dev --no-global --no-audit --no-fund --loglevel=error",
    {
      shell: true,
      stdio: "inherit",
      env: { ...process.env, SPILLWAY_INSTALLING: "1" },
    },
  );
  if (status !== 0) process.exit(status ?? 1);
}
