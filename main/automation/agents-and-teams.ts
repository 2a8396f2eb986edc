import { checkAgent } from "#main/launch/agent-command.ts";
import { agentsIn, teamsIn, type Unsaved } from "#main/projects/project-items.ts";
import { getProject } from "#main/projects/projects.ts";
import { providerOf } from "#main/providers/providers.ts";
import { accountById } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import type { Assignee, SavedAgent, Team } from "#shared/agents/definitions.ts";
import { invalidInput, OperationError } from "#shared/operations/errors.ts";
import { listed } from "#shared/quota/words.ts";
import { assignmentsOf } from "./uses.ts";

export function saveAgent(store: Store, given: Unsaved<SavedAgent>): SavedAgent {
  getProject(store.db, given.projectId);
  const provider = providerOf(given.provider);
  const pin = given.accountId === null ? null : accountById(store, given.accountId);
  if (pin && pin.provider !== provider.id)
    throw invalidInput([{ field: "accountId", message: `is not an account of ${provider.name}` }]);

  const agent = { ...given, provider: provider.id, accountId: pin?.id ?? null };
  checkAgent(store, agent);
  return agentsIn(store.db).put(agent);
}

export function saveTeam({ db }: Store, team: Unsaved<Team>): Team {
  return db.transaction(() => {
    const own = agentsIn(db).of(getProject(db, team.projectId).id);
    const stranger = team.agentIds.find((id) => !own.some((agent) => agent.id === id));
    if (stranger === undefined) return teamsIn(db).put(team);
    throw invalidInput([{ field: "agentIds", message: `the project has no agent "${stranger}"` }]);
  });
}

export function removeAgentOrTeam({ db }: Store, { kind, id }: Assignee): void {
  db.transaction(() => {
    const items = kind === "agent" ? agentsIn(db) : teamsIn(db);
    const { name } = items.get(id);
    const uses = assignmentsOf(db, { kind, id });
    if (uses.length > 0)
      throw new OperationError("conflict", `"${name}" is still used by ${listed(uses)}.`);
    items.remove(id);
  });
}
