import { basename, isAbsolute, sep } from "node:path";
import type { Database } from "#main/store/database.ts";
import type { Store } from "#main/store/store.ts";
import { type Env, expandHome, homeOf } from "#main/system/environment.ts";
import { canonical, statOf } from "#main/system/files.ts";
import type { Project } from "#shared/agents/definitions.ts";
import { MAX_PROJECTS } from "#shared/agents/vocabulary.ts";
import { invalidInput, OperationError } from "#shared/operations/errors.ts";
import { newId } from "./project-items.ts";

export function listProjects(db: Database): Project[] {
  return db.all<Project>("SELECT * FROM projects ORDER BY rowid").map(withPlainName);
}

export function findProject(db: Database, id: string): Project | undefined {
  const project = db.get<Project>("SELECT * FROM projects WHERE id = ?", id);
  return project && withPlainName(project);
}

/** A project is named after its folder, whose name may hold a tab or a line break. */
function withPlainName(project: Project): Project {
  return { ...project, name: project.name.replaceAll(/\p{Cc}+/gu, " ").trim() || "Project" };
}

export function getProject(db: Database, id: string): Project {
  const project = findProject(db, id);
  if (!project) throw new OperationError("not-found", `No project has the id "${id}".`);
  return project;
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

/** "~/shop", for a folder under the home. */
export function shortened(folder: string, env: Env): string {
  const home = homeOf(env);
  return (folder + sep).startsWith(home + sep) ? `~${folder.slice(home.length)}` : folder;
}

/** Where a project's agents work. */
export function folderOf(db: Database, projectId: string): string {
  const { folder } = getProject(db, projectId);
  if (isFolder(folder)) return folder;
  throw new OperationError("not-found", `The project's folder ${folder} is not there.`);
}

export function saveProject(
  { db, env }: Store,
  given: Partial<Project> & Pick<Project, "folder">,
): Project {
  const refuse = (message: string): Error => invalidInput([{ field: "folder", message }]);
  const typed = expandHome(given.folder, env);
  if (!isAbsolute(typed)) throw refuse("must be a full path");
  if (!isFolder(typed)) throw refuse(`there is no folder ${typed}`);

  const folder = canonical(typed);
  const name = given.name ?? basename(folder).slice(0, 80);
  return db.transaction(() => {
    const others = listProjects(db).filter(({ id }) => id !== given.id);
    const twin = others.find((other) => other.folder === folder);
    if (twin) throw refuse(`is already the project "${twin.name}"`);
    if (others.length >= MAX_PROJECTS)
      throw new OperationError("invalid", `There are already ${MAX_PROJECTS} projects.`);

    const id = given.id
      ? getProject(db, given.id).id
      : newId(name, "project", (taken) => findProject(db, taken) !== undefined);
    db.run(
      "INSERT INTO projects (id, name, folder) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET name = ?2, folder = ?3",
      id,
      name,
      folder,
    );
    return getProject(db, id);
  });
}
