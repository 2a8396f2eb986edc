import { join } from "node:path";
import { type Passage, passageOf } from "#main/launch/route.ts";
import {
  CannotFollow,
  type Invocation,
  type Permission,
  type Rewrite,
} from "#main/providers/launch-syntax.ts";
import { providerOf } from "#main/providers/providers.ts";
import type { Store } from "#main/store/store.ts";
import { homeOf } from "#main/system/environment.ts";
import type { SavedAgent } from "#shared/agents/definitions.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { isSlashCommand } from "./runs/prompt.ts";

type Agent = Omit<SavedAgent, "id">;
type Surroundings = Pick<Invocation, "env" | "cwd">;

/** Linux takes 128 KiB in one argument. On Windows, a `.cmd` launcher stops at the first line. */
const MAX_ARGUMENT_BYTES = process.platform === "win32" ? 0 : 120_000;

/** A saved agent's command line for a person at a terminal, before the rules see it. */
export function terminalCommand(store: Store, agent: Agent, around: Surroundings): Passage {
  const { permission } = agent;
  const rewrite = permission
    ? spell(store, agent, { prompt: null, headless: false, permission, cwd: around.cwd })
    : { args: [] };
  return withChoices(agent, rewrite, { ...around, terminal: { stdin: true, stdout: true } });
}

/** The same with nobody watching. `input` is the prompt, when it has to go on stdin. */
export function unattendedCommand(
  store: Store,
  agent: Agent,
  around: Surroundings,
  prompt: string,
): Passage & { input: string | null } {
  const fits = Buffer.byteLength(prompt) <= MAX_ARGUMENT_BYTES;
  // A CLI refuses a slash command that was written for another. This one was written for it.
  const standIn = isSlashCommand(prompt) ? `The command ${prompt}` : prompt;
  const { args, ...rewrite } = spell(store, agent, {
    prompt: fits ? standIn : null,
    headless: true,
    permission: agent.permission ?? "read-only",
    cwd: around.cwd,
  });
  const passage = withChoices(
    agent,
    { ...rewrite, args: args.map((arg) => arg.replace(standIn, () => prompt)) },
    { ...around, terminal: { stdin: false, stdout: false } },
  );
  return { ...passage, input: fits ? null : prompt };
}

/** Refuses a level that the CLI has neither in a terminal nor unattended. */
export function checkPermission(store: Store, agent: Agent): void {
  const around = { env: store.env, cwd: homeOf(store.env) };
  try {
    terminalCommand(store, agent, around);
  } catch {
    unattendedCommand(store, agent, around, "A brief");
  }
}

function spell(
  { folder, env }: Store,
  agent: Agent,
  launch: { prompt: string | null; headless: boolean; permission: Permission; cwd: string },
): Rewrite {
  const plain = { extraFolders: [], ephemeral: false, answerSchema: null, waitsForStdin: false };
  try {
    const syntax = providerOf(agent.provider).launch;
    return syntax.fromPortable({ ...plain, ...launch }, join(folder, "scratch"), env);
  } catch (error) {
    if (!(error instanceof CannotFollow)) throw error;
    const how = launch.headless ? "unattended" : "in a terminal";
    throw new OperationError("invalid", `"${agent.name}" cannot run ${how}: ${error.message}.`);
  }
}

function withChoices(agent: Agent, spelled: Rewrite, rest: Omit<Invocation, "args">): Passage {
  const provider = providerOf(agent.provider);
  const base = { ...rest, args: spelled.args, env: { ...rest.env, ...spelled.env } };
  const { args, env = base.env, prepare } = provider.launch.withModel(base, agent);
  return {
    ...passageOf(provider, { ...base, args, env }),
    preparations: [spelled.prepare, prepare].filter((work) => work !== undefined),
  };
}
