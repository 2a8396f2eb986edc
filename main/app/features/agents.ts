import { union } from "es-toolkit";
import { removeAgentOrTeam, saveAgent, saveTeam } from "#main/automation/agents-and-teams.ts";
import { automationTask } from "#main/automation/automation-task.ts";
import { projectListings } from "#main/automation/listings.ts";
import { subjectOf, teamOrder, triggerOrder } from "#main/automation/runs/orders.ts";
import { type Order, summaryOf } from "#main/automation/runs/run.ts";
import { Runner } from "#main/automation/runs/runner.ts";
import { removeTrigger, saveTrigger } from "#main/automation/triggers/save-trigger.ts";
import { Webhooks } from "#main/automation/triggers/webhooks.ts";
import { triggersIn } from "#main/projects/project-items.ts";
import { getProject, listProjects, saveProject } from "#main/projects/projects.ts";
import { Terminals } from "#main/sessions/terminals/terminals.ts";
import type { Store } from "#main/store/store.ts";
import { agentOperations, type RunSummary } from "#shared/operations/agents.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { toIso } from "#shared/time.ts";
import type { Feature } from "../feature.ts";

export function agentFeature(store: Store): Feature<typeof agentOperations> {
  const { db } = store;
  const runner = new Runner(store);
  const terminals = new Terminals(store);
  const webhooks = new Webhooks(store);

  async function startByHand(order: Order): Promise<RunSummary> {
    const run = await runner.start(order);
    if (run) return summaryOf(run);
    throw new OperationError("conflict", `The last run of "${order.title}" has not ended.`);
  }

  /** A run can wait for days, and then does what its trigger says by then. */
  function updateRuns(): void {
    for (const { id, triggerId, cause } of runner.log.active()) {
      const trigger = triggerId && triggersIn(db).find(triggerId);
      if (trigger) runner.log.changeOrder(id, triggerOrder(db, trigger, { cause }));
    }
  }

  return {
    operations: agentOperations,
    tasks: [automationTask(store, runner), terminals],
    handlers: {
      projects_list: async () => ({ projects: await projectListings(store) }),
      projects_save: (project) => saveProject(store, project),
      projects_remove({ id }) {
        db.transaction(() => {
          for (const trigger of triggersIn(db).of(id)) removeTrigger(store, trigger.id);
          db.run("DELETE FROM projects WHERE id = ?", getProject(db, id).id);
        });
        return {};
      },

      agents_save: (agent) => saveAgent(store, agent),
      agents_remove({ id }) {
        removeAgentOrTeam(store, { kind: "agent", id });
        return {};
      },

      teams_save(given) {
        const team = saveTeam(store, given);
        updateRuns();
        return team;
      },
      teams_remove({ id }) {
        removeAgentOrTeam(store, { kind: "team", id });
        return {};
      },
      teams_run: ({ id, brief }) => startByHand(teamOrder(db, id, brief)),

      triggers_choices: () => ({
        projects: listProjects(db).map((each) => ({
          ...each,
          triggers: triggersIn(db).of(each.id),
        })),
      }),
      async triggers_save(given) {
        const trigger = await saveTrigger(store, given);
        const run = runner.log.latest(subjectOf(trigger));
        updateRuns();
        if (!trigger.enabled && run?.status === "waiting" && run.cause !== "hand")
          runner.stop(run.id, "Stopped, as its trigger was switched off.");
        return trigger;
      },
      triggers_remove({ id }) {
        removeTrigger(store, id);
        return {};
      },
      triggers_run: ({ id }) =>
        startByHand(triggerOrder(db, triggersIn(db).get(id), { cause: "hand" })),

      async schedule_preview({ cron, timeZone }) {
        const { scheduleProblem, scheduleWords, timesAfter } =
          await import("#main/automation/triggers/cron.ts");
        const times = { cron: cron.trim(), timeZone };
        const problem = scheduleProblem(times, Date.now());
        if (problem) return { isValid: false, text: problem, next: [] };

        const next = timesAfter(times, Date.now(), 3).map((time) => toIso(time));
        return { isValid: true, text: scheduleWords(times), next };
      },

      webhook_get: ({ id }) => webhooks.describe(id),
      webhook_renew({ id }) {
        webhooks.describe(id);
        webhooks.renewSecret(id);
        return {};
      },
      async webhook_port_set({ port }) {
        await webhooks.moveTo(port);
        return {};
      },

      runs_list: (filter) => ({ runs: runner.log.list(filter).map(summaryOf) }),
      runs_open({ runIds }) {
        const atWork = runner.log
          .active()
          .filter(({ status, agentsStarted }) => status === "running" && agentsStarted > 0);
        const ids = union(
          runIds,
          atWork.map(({ id }) => id),
        ).toSorted((a, b) => a - b);
        return { runs: ids.flatMap((id) => runner.log.find(id) ?? []).map(summaryOf) };
      },
      runs_get: ({ runId }) => ({
        ...summaryOf(runner.log.get(runId)),
        ...runner.log.briefOf(runId),
        steps: runner.log.steps(runId),
      }),
      runs_stop({ runId }) {
        runner.stop(runId);
        return {};
      },

      terminals_list: () =>
        terminals.list(runner.log.active().flatMap(({ holder }) => holder.agentPid ?? [])),
      terminals_open: async ({ agentId }) => ({ id: await terminals.open(agentId) }),
      terminals_read: ({ id, cursor }) => terminals.get(id).screen.read(cursor),
      terminals_type({ id, text }) {
        terminals.get(id).type(text);
        return {};
      },
      terminals_resize({ id, columns, rows }) {
        terminals.get(id).resize(columns, rows);
        return {};
      },
      async terminals_close({ id }) {
        await terminals.close(id);
        return {};
      },
    },
  };
}
