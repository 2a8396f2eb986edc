import { agentsOf, teamsIn } from "#main/projects/project-items.ts";
import type { Database } from "#main/store/database.ts";
import type { Trigger } from "#shared/agents/definitions.ts";
import type { Cause } from "#shared/agents/vocabulary.ts";
import { type Order, WORK_DEFAULTS } from "./run.ts";

export const subjectOf = (trigger: Pick<Trigger, "id">): string => `trigger:${trigger.id}`;

interface Occasion {
  cause: Cause;
  payload?: string;
  occasion?: string;
  chain?: string[];
}

export function triggerOrder(db: Database, trigger: Trigger, given: Occasion): Order {
  const { projectId, name, brief, waitForReset, allowApiKey, timeLimitMinutes } = trigger;
  const { cause, payload = null, occasion = null, chain = [] } = given;
  const agentIds = agentsOf(db, trigger.assignee).map(({ id }) => id);
  return {
    subject: subjectOf(trigger),
    projectId,
    triggerId: trigger.id,
    title: name,
    cause,
    chain,
    work: { agentIds, brief, payload, occasion, waitForReset, allowApiKey, timeLimitMinutes },
  };
}

export function teamOrder(db: Database, teamId: string, brief: string): Order {
  const { projectId, name, agentIds } = teamsIn(db).get(teamId);
  return {
    subject: `team:${teamId}`,
    projectId,
    triggerId: null,
    title: name,
    cause: "hand",
    chain: [],
    work: { ...WORK_DEFAULTS, agentIds, brief },
  };
}
