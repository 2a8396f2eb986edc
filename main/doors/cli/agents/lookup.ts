import { resolve } from "node:path";
import { Option } from "commander";
import { canonical, foldersUpFrom } from "#main/system/files.ts";
import type { ProjectListing } from "#shared/operations/agents.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Call } from "#shared/operations/table.ts";
import type { JsonOption } from "../options.ts";

export interface InProject extends JsonOption {
  project?: string;
}

type Kind = "agents" | "teams" | "triggers";

export function projectOption(): Option {
  return new Option("--project <folder>", "the project (default: the one you are in)");
}

/** The project of that very folder or, given none, the nearest one around the current folder. */
export async function findProject(
  call: Call,
  folder?: string,
): Promise<ProjectListing | undefined> {
  return projectAt((await call("projects_list", {})).projects, folder);
}

function projectAt(
  projects: readonly ProjectListing[],
  folder?: string,
): ProjectListing | undefined {
  const folders = folder ? [canonical(folder)] : foldersUpFrom(canonical("."));
  return folders.flatMap((each) => projects.filter((project) => project.folder === each))[0];
}

export async function requireProject(call: Call, folder?: string): Promise<ProjectListing> {
  const project = await findProject(call, folder);
  if (project) return project;
  throw new OperationError(
    "not-found",
    `${resolve(folder ?? ".")} is not a project. \`spillway agents save\` makes it one.`,
  );
}

export function named<Item extends { id: string; name: string }>(
  items: readonly Item[],
  wanted: string,
): Item | undefined {
  const byName = items.find(({ name }) => name.toLowerCase() === wanted.trim().toLowerCase());
  return byName ?? items.find(({ id }) => id === wanted);
}

export function within<K extends Kind>(
  project: ProjectListing,
  kind: K,
  wanted: string,
): ProjectListing[K][number] {
  const item = named<ProjectListing[K][number]>(project[kind], wanted);
  if (!item) throw missing(kind, wanted, [project]);
  return item;
}

/** By name or id: in the project that is named or that the user is in, else wherever it is. */
export async function lookUp<K extends Kind>(
  call: Call,
  kind: K,
  wanted: string,
  { project: folder }: InProject,
): Promise<ProjectListing[K][number]> {
  if (folder) return within(await requireProject(call, folder), kind, wanted);

  const { projects } = await call("projects_list", {});
  const here = projectAt(projects);
  const own = here && named<ProjectListing[K][number]>(here[kind], wanted);
  const matches = projects.flatMap(
    (each) => named<ProjectListing[K][number]>(each[kind], wanted) ?? [],
  );
  const item = own ?? (matches.length > 1 ? matches.find(({ id }) => id === wanted) : matches[0]);
  if (item) return item;

  if (matches.length === 0) throw missing(kind, wanted, projects);
  const ids = matches.map(({ id }) => id).join(", ");
  throw new OperationError("conflict", `Several projects have "${wanted}". Give its id: ${ids}.`);
}

export async function lookUpProject(call: Call, wanted: string): Promise<ProjectListing> {
  const { projects } = await call("projects_list", {});
  // Two projects may share a name, so only the id will do.
  const project = projects.find(({ id }) => id === wanted.toLowerCase());
  if (project) return project;

  const known = projects.map(({ id }) => id).join(", ") || "none";
  throw new OperationError("not-found", `No project has the id "${wanted}" (there is: ${known}).`);
}

function missing(kind: Kind, wanted: string, projects: readonly ProjectListing[]): Error {
  const known = projects.flatMap((project) => project[kind].map(({ id }) => id)).join(", ");
  const message = `No ${kind.slice(0, -1)} is called "${wanted}" (there is: ${known || "none"}).`;
  return new OperationError("not-found", message);
}
