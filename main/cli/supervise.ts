// What a shim runs when it cannot simply become the agent: `supervise.cjs PROGRAM ARGS…`.
import { endAs, runAgent } from "#main/launch/supervisor.ts";
import { installation } from "./installation.ts";

const [program = "", ...args] = process.argv.slice(2);

void runAgent({
  program,
  args,
  env: installation.env,
  cwd: process.cwd(),
  closeSilentStdin: true,
}).then(endAs);
