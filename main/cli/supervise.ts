// What a shim runs when it cannot simply become the agent: `supervise.cjs JSON PROGRAM ARGS…`.
import { supervise } from "#main/launch/supervisor.ts";
import type { MovableLaunch } from "#main/moves/movable.ts";
import { installation } from "./installation.ts";

export interface Supervision {
  movable: MovableLaunch | null;
  /** The shim may know of a moved data folder that the agent's environment does not. */
  dataFolder: string;
}

const [json = "", program = "", ...args] = process.argv.slice(2);
const { movable, dataFolder } = JSON.parse(json) as Supervision;
const { env } = installation;

void supervise({ program, args, env, cwd: process.cwd(), closeSilentStdin: true }, movable, {
  ...installation,
  env: { ...env, SPILLWAY_HOME: dataFolder },
});
