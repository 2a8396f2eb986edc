import { dirname } from "node:path";
import { directoryNamedBy, programsOf } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import type { Env } from "#main/system/environment.ts";
import { canonical } from "#main/system/files.ts";
import { findPrograms, foldersOnPath } from "#main/system/find-program.ts";
import type { LaunchRequest } from "./launch-request.ts";
import type { RoutedCommand } from "./routed-command.ts";
import { type Arrival, HANDOFF_VARIABLE, handOff, isHandedBack } from "./shim-loop-guard.ts";

type Command = Pick<RoutedCommand, "provider" | "invocation">;

/** The program to run, and its environment. Null when there is none. */
export function programFor(
  store: Store | null,
  request: LaunchRequest,
  command: Command,
): { program: string; env: Env } | null {
  return handOff(arrivalOf(store, request, command));
}

/** Whether we have judged this launch already, and another tool's shim has sent it back to ours. */
export function hasComeBack(store: Store, request: LaunchRequest): boolean {
  return (
    HANDOFF_VARIABLE in request.invocation.env && isHandedBack(arrivalOf(store, request, request))
  );
}

/** Another maker's program, where that is what the user's command means. */
export function namesakeFor({ provider, invocation, shim }: LaunchRequest): string | undefined {
  const { command, layout, launch } = provider;
  if (!layout.isNamesake) return undefined;

  const { env } = invocation;
  const [first] = behind(shim, findPrograms(command, env, []), env);
  if (!first || !layout.isNamesake(first)) return undefined;
  // A trigger, a batch or `spillway run` that asks for an agent means the agent.
  return shim || !launch.read(invocation, directoryNamedBy(provider, env)) ? first : undefined;
}

function arrivalOf(
  store: Store | null,
  request: LaunchRequest,
  { provider, invocation: { args, env } }: Command,
): Arrival {
  const { pid = process.pid, shim, move } = request;
  const given = move?.program ?? namesakeFor(request);
  const programs = given ? [given] : behind(shim, programsOf(store, provider, env), env);
  return { command: provider.command, args, env, pid, now: Date.now(), programs };
}

/** Whatever stands before our shim on PATH has been asked already. */
function behind(shim: string | undefined, programs: string[], env: Env): string[] {
  if (shim === undefined || programs.length < 2) return programs;

  const folders = foldersOnPath(env).map(canonical);
  const positionOf = (file: string): number => folders.indexOf(canonical(dirname(file)));
  const later = programs.filter((program) => positionOf(program) > positionOf(shim));
  return later.length > 0 ? later : programs;
}
