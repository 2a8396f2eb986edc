import { loadFacts } from "#main/policy/facts.ts";
import { agentsIn, teamsIn, triggersIn } from "#main/projects/project-items.ts";
import { isFolder, listProjects, shortened } from "#main/projects/projects.ts";
import type { Store } from "#main/store/store.ts";
import type { Trigger } from "#shared/agents/definitions.ts";
import type { ProjectListing, TriggerListing } from "#shared/operations/agents.ts";
import { ruleTitle } from "#shared/rules/sentence.ts";
import { toIso } from "#shared/time.ts";
import { subjectOf } from "./runs/orders.ts";
import { RunLog } from "./runs/run-log.ts";
import { summaryOf } from "./runs/run.ts";
import { ScheduleClaims } from "./triggers/schedule-claims.ts";

export async function projectListings(store: Store): Promise<ProjectListing[]> {
  const { scheduleWords } = await import("./triggers/cron.ts");
  const { db } = store;
  const { rules, providers } = loadFacts(store);

  const listing = (trigger: Trigger): TriggerListing => {
    const lastRun = new RunLog(db).latest(subjectOf(trigger));
    return {
      ...trigger,
      scheduleText: trigger.schedule && scheduleWords(trigger.schedule),
      nextRunAt: toIso(new ScheduleClaims(db).dueAt(trigger.id)),
      lastRun: lastRun ? summaryOf(lastRun) : null,
      rules: rules
        .filter(({ action }) => action.kind === "run-trigger" && action.triggerId === trigger.id)
        .map((rule) => ruleTitle(rule, providers)),
    };
  };

  return listProjects(db).map((project) => ({
    ...project,
    shortFolder: shortened(project.folder, store.env),
    isMissing: !isFolder(project.folder),
    agents: agentsIn(db).of(project.id),
    teams: teamsIn(db).of(project.id),
    triggers: triggersIn(db).of(project.id).map(listing),
  }));
}
