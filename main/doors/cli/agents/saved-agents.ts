import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { agentsIn, teamsIn } from "#main/projects/project-items.ts";
import { listProjects } from "#main/projects/projects.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import type { SavedAgent } from "#shared/agents/definitions.ts";
import { PERMISSIONS } from "#shared/agents/vocabulary.ts";
import { agentWords } from "#shared/agents/words.ts";
import { examples, type JsonOption, jsonOption } from "../options.ts";
import { columns, print, printJson, printText } from "../print.ts";
import { paint } from "../say.ts";
import { callOnce, withCore } from "../with-core.ts";
import { withStore } from "../with-store.ts";
import { findProject, type InProject, lookUp, named, projectOption } from "./lookup.ts";

interface SaveOptions extends InProject {
  provider?: string;
  account?: string | false;
  model?: string | false;
  effort?: string | false;
  permission?: NonNullable<SavedAgent["permission"]>;
}

export function addSavedAgents(program: Command): void {
  const agents = program
    .command("agents")
    .description("the saved agents that triggers and teams put to work")
    .addHelpText("after", examples("spillway agents save Reviewer --provider claude --model opus"));

  agents
    .command("list")
    .description("show each project's agents and teams")
    .addOption(jsonOption())
    .action(list);

  agents
    .command("save <name>")
    .description("add an agent to a project, or change the options given")
    .option("--provider <id>", "its CLI, such as claude")
    .option("--account <id>", "pin it to this account, above every rule")
    .option("--no-account", "take the pin off")
    .option("--model <model>", "its model")
    .option("--no-model", "the CLI's default model")
    .option("--effort <effort>", "its effort")
    .option("--no-effort", "the CLI's default effort")
    .addOption(
      new Option("--permission <level>", "what it may do (unattended default: read-only)").choices(
        PERMISSIONS,
      ),
    )
    .addOption(projectOption())
    .addOption(jsonOption())
    .action(save);

  agents
    .command("remove <name>")
    .description("remove an agent that no team or trigger uses")
    .addOption(projectOption())
    .addOption(jsonOption())
    .action((wanted: string, options: InProject) =>
      withCore(async (call) => {
        const agent = await lookUp(call, "agents", wanted, options);
        await call("agents_remove", { id: agent.id });
        print(options, agent, ({ name }) => `Removed the agent "${name}".`);
      }),
    );
}

async function list(options: JsonOption): Promise<void> {
  if (options.json) return printJson(await callOnce("projects_list", {}));
  const lines = await withStore((store) => {
    const { providers } = survey(store);
    return listProjects(store.db).flatMap(({ id, name, folder }) => {
      const agents = agentsIn(store.db).of(id);
      const teams = teamsIn(store.db).of(id);
      const nameOf = (agentId: string): string =>
        agents.find((agent) => agent.id === agentId)?.name ?? agentId;
      const rows = [
        ...agents.map((agent) => [agent.name, agentWords(agent, providers)]),
        ...teams.map((team) => [team.name, `Team: ${team.agentIds.map(nameOf).join(" → ")}`]),
      ];
      return [`${paint("bold", name)} (${id})  ${folder}`, ...columns(rows, "  ")];
    });
  });
  printText(lines.length === 0 ? "No project yet. Run `spillway agents save` in a folder." : lines);
}

function save(name: string, options: SaveOptions): Promise<void> {
  return withCore(async (call) => {
    const found = await findProject(call, options.project);
    const old = found && named(found.agents, name);
    const provider = options.provider ?? old?.provider ?? options.account?.toString().split(":")[0];
    // A pin, a model and an effort mean nothing to another CLI.
    const kept = old?.provider === provider?.toLowerCase() ? old : undefined;
    const chosen = (
      given: string | false | undefined,
      before: string | null = null,
    ): string | null => (given === false ? null : (given ?? before));

    const project =
      found ?? (await call("projects_save", { folder: resolve(options.project ?? ".") }));
    const agent = await call("agents_save", {
      id: old?.id,
      projectId: project.id,
      name: old?.name ?? name,
      provider: provider ?? "",
      accountId: chosen(options.account, kept?.accountId),
      model: chosen(options.model, kept?.model),
      effort: chosen(options.effort, kept?.effort),
      permission: options.permission ?? old?.permission,
    }).catch(async (error: unknown) => {
      if (!found) await call("projects_remove", { id: project.id });
      throw error;
    });

    const { providers } = await call("providers_list", {});
    print(
      options,
      agent,
      () => `Saved "${agent.name}" in ${project.name}: ${agentWords(agent, providers)}.`,
    );
  });
}
