// What a shim runs when it cannot simply become the agent: `supervise.cjs JSON PROGRAM ARGS…`.
import type { Delivery } from "#main/launch/delivery.ts";
import type { StdinPlan } from "#main/launch/stdin.ts";
import type { Watch } from "#main/launch/watch.ts";
import { supervise } from "#main/sessions/supervisor.ts";
import { currentFolder } from "#main/system/environment.ts";
import { messageOf } from "#shared/operations/errors.ts";
import { installation } from "./installation.ts";
import { exitCodeOf, say } from "./say.ts";

export interface Supervision {
  watch: Watch | null;
  stdin: StdinPlan | null;
  delivery: Delivery | null;
  /** The shim may know of a moved data folder that the agent's environment does not. */
  dataFolder: string;
}

const [json = "", program = "", ...args] = process.argv.slice(2);
const { watch, stdin, delivery, dataFolder } = JSON.parse(json) as Supervision;
const { env } = installation;

void supervise({ program, args, env, cwd: currentFolder(env), stdin, delivery }, watch, {
  ...installation,
  env: { ...env, SPILLWAY_HOME: dataFolder },
}).catch((error: unknown) => {
  say(`spillway: ${messageOf(error)}`, "red");
  process.exit(exitCodeOf(error));
});
