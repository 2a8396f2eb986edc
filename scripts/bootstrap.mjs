// `node scripts/bootstrap.mjs TASK…` installs the packages, then hands over to the Node among
// them, which runs TypeScript.
import { spawn } from "node:child_process";
import "./install.mjs";

const task = spawn(
  "node_modules/node/bin/node",
  ["scripts/run-task.ts", ...process.argv.slice(2)],
  {
    stdio: "inherit",
  },
);
task.on("exit", (code) => process.exit(code ?? 1));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => task.kill(signal));
