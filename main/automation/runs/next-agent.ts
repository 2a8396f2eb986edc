import { readsStdin, tooLongFor, unattendedCommand } from "#main/launch/agent-command.ts";
import { hostEnvironment } from "#main/launch/host-environment.ts";
import { type PreparedLaunch, prepareLaunch } from "#main/launch/prepare.ts";
import { agentsIn } from "#main/projects/project-items.ts";
import { folderOf } from "#main/projects/projects.ts";
import type { Store } from "#main/store/store.ts";
import type { SavedAgent } from "#shared/agents/definitions.ts";
import { promptOf } from "./prompt.ts";
import { RunLog } from "./run-log.ts";
import type { Work, Run } from "./run.ts";

/** A run's next agent, and what the gate says of it. */
export interface NextAgent {
  agent: SavedAgent;
  launch: PreparedLaunch;
  input: string | null;
}

/** Starts and records nothing. */
export async function prepareNextAgent(store: Store, run: Run, work: Work): Promise<NextAgent> {
  const agents = work.agentIds.map((id) => agentsIn(store.db).get(id));
  const agent = agents[run.agentsStarted];
  if (!agent) throw new Error("Every agent has run.");

  const prompt = promptOf({
    ...work,
    names: agents.map(({ name }) => name),
    position: run.agentsStarted,
    lastAnswer: new RunLog(store.db).steps(run.id).at(-1)?.answer ?? null,
  });
  const around = {
    env: hostEnvironment(store, run.origin),
    cwd: folderOf(store.db, run.projectId),
  };
  const { provider, invocation, preparations, input } = unattendedCommand(
    store,
    agent,
    around,
    prompt,
  );
  const launch = await prepareLaunch(store, {
    provider,
    invocation,
    preparations,
    origin: run.origin,
    pin: agent.accountId,
    refusesKeys: !work.allowApiKey,
    needsRoom: work.waitForReset,
  });
  if (input !== null && launch.plan && !readsStdin(launch.plan))
    throw tooLongFor(launch.plan.provider);
  return { agent, launch, input };
}
