import type { z } from "zod";
import { QUOTA_RULES } from "#main/policy/facts.ts";
import { teamsIn, triggersIn } from "#main/projects/project-items.ts";
import { listProjects } from "#main/projects/projects.ts";
import { Database } from "#main/store/database.ts";
import type { Store } from "#main/store/store.ts";
import type { accountOperations } from "#shared/operations/accounts.ts";
import { targetOf } from "#shared/rules/actions.ts";
import type { Rule } from "#shared/rules/rule.ts";

export type Thing = z.output<typeof accountOperations.uses_list.input>;

export function rulesUsing({ settings }: Store, { kind, id }: Thing): Rule[] {
  return settings.get(QUOTA_RULES).filter(({ condition, action }) => {
    if (kind === "account") return [condition.accountId, targetOf(action)?.accountId].includes(id);
    if (!("triggerId" in action)) return false;
    return kind === "project"
      ? action.projectId === id
      : kind === "trigger" && action.triggerId === id;
  });
}

/** The teams and triggers that give work to this agent or team, in words. */
export function assignmentsOf(db: Database, { kind, id }: Thing): string[] {
  const projectIds = listProjects(db).map((project) => project.id);
  return [
    ...projectIds
      .flatMap((projectId) => teamsIn(db).of(projectId))
      .filter(({ agentIds }) => kind === "agent" && agentIds.includes(id))
      .map(({ name }) => `the team "${name}"`),
    ...projectIds
      .flatMap((projectId) => triggersIn(db).of(projectId))
      .filter(({ assignee }) => assignee.kind === kind && assignee.id === id)
      .map(({ name }) => `the trigger "${name}"`),
  ];
}
