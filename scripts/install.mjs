// Installs the working folder's packages, unless they already match its lock file.
// Plain JavaScript, as it runs on the machine's own Node before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const packagesIn = (lockFile) => JSON.parse(readFileSync(lockFile, "utf8")).packages;

// npm writes this record last, so an install that was cut short has none.
const RECORD = "node_modules/.package-lock.json";
const installed = existsSync(RECORD) ? packagesIn(RECORD) : undefined;
const isCurrent = ([path, { version, optional }]) =>
  path === "" || (installed?.[path] ? installed[path].version === version : optional);

if (!Object.entries(packagesIn("package-lock.json")).every(isCurrent)) {
  console.error(`Installing the packages of ${process.cwd()}…`);
  // `npm ci` would begin by deleting the Electron runtime that is already there.
  const command = installed ? "install --no-save" : "ci";
  const { status } = spawnSync(
    `npm ${command} --include=dev --no-audit --no-fund --loglevel=error`,
    {
      shell: true,
      stdio: "inherit",
    },
  );
  if (status !== 0) process.exit(status ?? 1);
}
