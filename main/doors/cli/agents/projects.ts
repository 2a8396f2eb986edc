import { resolve } from "node:path";
import type { Command } from "commander";
import { isFolder, listProjects } from "#main/projects/projects.ts";
import { examples, type JsonOption, jsonOption } from "../options.ts";
import { columns, print, printJson, printText } from "../print.ts";
import { tellUses } from "../tell-uses.ts";
import { callOnce, withCore } from "../with-core.ts";
import { withStore } from "../with-store.ts";
import { lookUpProject } from "./lookup.ts";

export function addProjects(program: Command): void {
  const command = program
    .command("projects")
    .description("the folders that hold saved agents; `agents save` adds one")
    .addHelpText("after", examples("spillway projects list"));

  command
    .command("list")
    .description("show every project")
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      if (options.json) return printJson(await callOnce("projects_list", {}));
      const projects = await withStore(({ db }) => listProjects(db));
      const rows = projects.map(({ id, folder }) => [
        id,
        folder,
        isFolder(folder) ? "" : "missing",
      ]);
      printText(rows.length === 0 ? "No project yet." : columns(rows));
    });

  command
    .command("move <id> <folder>")
    .description("say where a project's folder is now")
    .addOption(jsonOption())
    .action((wanted: string, folder: string, options: JsonOption) =>
      withCore(async (call) => {
        const { id, name } = await lookUpProject(call, wanted);
        const project = await call("projects_save", { id, name, folder: resolve(folder) });
        print(options, project, () => `"${name}" is now in ${project.folder}.`);
      }),
    );

  command
    .command("remove <id>")
    .description("forget a project with its agents, teams, triggers and runs; its folder stays")
    .addOption(jsonOption())
    .action((wanted: string, options: JsonOption) =>
      withCore(async (call) => {
        const project = await lookUpProject(call, wanted);
        await tellUses(call, { kind: "project", id: project.id });
        await call("projects_remove", { id: project.id });
        print(options, project, ({ name }) => `Forgot "${name}". Its folder stays.`);
      }),
    );
}
