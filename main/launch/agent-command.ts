import { join } from "node:path";
import {
  CannotFollow,
  type Invocation,
  type PortableLaunch,
} from "#main/providers/launch-syntax.ts";
import type { Provider } from "#main/providers/provider.ts";
import { providerOf } from "#main/providers/providers.ts";
import type { Store } from "#main/store/store.ts";
import { homeOf } from "#main/system/environment.ts";
import { system } from "#main/system/this-system.ts";
import type { SavedAgent } from "#shared/agents/definitions.ts";
import { isSlashCommand } from "#shared/agents/slash-command.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { type RoutedCommand, commandOf } from "./routed-command.ts";

type Agent = Omit<SavedAgent, "id">;
type Surroundings = Pick<Invocation, "env" | "cwd">;
type Wish = Pick<PortableLaunch, "prompt" | "headless" | "permission">;

/** A saved agent's command line for a person at a terminal, before the rules see it. */
export function terminalCommand(store: Store, agent: Agent, around: Surroundings): RoutedCommand {
  const { permission } = agent;
  return spell(store, agent, around, permission && { prompt: null, headless: false, permission });
}

/** The same with nobody watching. `input` is the prompt, when that goes on stdin. */
export function unattendedCommand(
  store: Store,
  agent: Agent,
  around: Surroundings,
  prompt: string,
): RoutedCommand & { input: string | null } {
  const wish = { headless: true, permission: agent.permission ?? "read-only" };
  const fits = Buffer.byteLength(prompt) <= system.maxArgumentBytes;

  // A `.cmd` launcher drops all of an argument but its first line.
  if (!fits || system.hasCmdLaunchers) {
    const piped = spell(store, agent, around, { ...wish, prompt: null });
    if (readsStdin(piped)) return { ...piped, input: prompt };
    if (!fits) throw tooLongFor(piped.provider);
  }

  // A CLI refuses a slash command that was written for another. This one was written for it.
  const standIn = isSlashCommand(prompt) ? `The command ${prompt}` : prompt;
  const command = spell(store, agent, around, { ...wish, prompt: standIn });
  const args = command.invocation.args.map((arg) => arg.replace(standIn, () => prompt));
  return { ...command, invocation: { ...command.invocation, args }, input: null };
}

/** Some CLIs ignore it, and would start with no prompt at all. */
export function readsStdin({ stdin }: Pick<RoutedCommand, "stdin">): boolean {
  return stdin === null || stdin.goesTo === "agent";
}

export function tooLongFor({ name }: Provider): Error {
  return new OperationError(
    "invalid",
    `The prompt is too long for ${name}, which takes at most ${system.maxArgumentBytes / 1000} kB.`,
  );
}

/** Refuses an agent that its CLI can run neither in a terminal nor unattended. */
export function checkAgent(store: Store, agent: Agent): void {
  const around = { env: store.env, cwd: homeOf(store.env) };
  try {
    terminalCommand(store, agent, around);
  } catch {
    unattendedCommand(store, agent, around, "A brief");
  }
}

/** With no wish, it is the bare CLI under the user's own settings. */
function spell(store: Store, agent: Agent, around: Surroundings, wish: Wish | null): RoutedCommand {
  const provider = providerOf(agent.provider);

  const isWatched = !wish?.headless;
  const terminal = { stdin: isWatched, stdout: isWatched };

  try {
    const scratch = join(store.folder, "scratch");
    const spelled =
      wish && provider.launch.fromPortable(portableOf(wish, around), scratch, around.env);
    const base = {
      ...around,
      terminal,
      args: spelled?.args ?? [],
      env: spelled?.env ?? around.env,
    };
    const { args, env = base.env, prepare } = provider.launch.withModel(base, agent);
    return {
      ...commandOf(provider, { ...base, args, env }),
      preparations: [spelled?.prepare, prepare].filter((work) => work !== undefined),
      stdin: spelled?.stdinIntoPrompt
        ? { goesTo: "nobody", hasPrompt: true, givesUpOnSilence: false }
        : null,
    };
  } catch (error) {
    if (!(error instanceof CannotFollow)) throw error;
    const how = isWatched ? "in a terminal" : "unattended";
    throw new OperationError("invalid", `"${agent.name}" cannot run ${how}: ${error.message}.`);
  }
}

function portableOf(wish: Wish, { cwd }: Surroundings): PortableLaunch {
  const plain = { extraFolders: [], ephemeral: false, answerSchema: null, waitsForStdin: false };
  return { ...plain, ...wish, cwd };
}
