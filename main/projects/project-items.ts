import { deburr } from "es-toolkit";
import type { Database } from "#main/store/database.ts";
import type { Assignee, SavedAgent, Team, Trigger } from "#shared/agents/definitions.ts";
import { upgradeAgent, upgradeTeam, upgradeTrigger } from "#shared/agents/upgrade.ts";
import { MAX_PER_PROJECT } from "#shared/agents/vocabulary.ts";
import { invalidInput, OperationError } from "#shared/operations/errors.ts";

interface Item {
  id: string;
  projectId: string;
  name: string;
}

export type Unsaved<T extends Item> = Omit<T, "id"> & { id?: string | undefined };

/** The things of one kind that projects hold. */
export class ProjectItems<T extends Item> {
  readonly #db: Database;
  readonly #table: string;
  readonly #noun: string;
  readonly #upgrade: (stored: T) => T;

  constructor(db: Database, table: string, noun: string, upgrade: (stored: T) => T) {
    this.#db = db;
    this.#table = table;
    this.#noun = noun;
    this.#upgrade = upgrade;
  }

  find(id: string): T | undefined {
    return this.#where("id", id)[0];
  }

  get(id: string): T {
    const item = this.find(id);
    if (!item) throw new OperationError("not-found", `No ${this.#noun} has the id "${id}".`);
    return item;
  }

  of(projectId: string): T[] {
    return this.#where("project_id", projectId);
  }

  /** A new item gets none of the `reserved` ids. */
  put(unsaved: Unsaved<T>, reserved: readonly string[] = []): T {
    const { projectId, name } = unsaved;
    return this.#db.transaction(() => {
      if (unsaved.id !== undefined && this.get(unsaved.id).projectId !== projectId)
        throw invalidInput([{ field: "projectId", message: "cannot be changed" }]);

      const others = this.of(projectId).filter(({ id }) => id !== unsaved.id);
      if (others.some((other) => other.name.toLowerCase() === name.toLowerCase()))
        throw invalidInput([{ field: "name", message: `another ${this.#noun} has this name` }]);
      if (others.length >= MAX_PER_PROJECT) {
        const message = `A project holds at most ${MAX_PER_PROJECT} ${this.#noun}s.`;
        throw new OperationError("invalid", message);
      }

      const isTaken = (id: string): boolean => reserved.includes(id) || this.find(id) !== undefined;
      const id = unsaved.id ?? newId(name, this.#noun, isTaken);
      const item = { ...unsaved, id } as T;
      this.#db.run(
        `INSERT INTO ${this.#table} (id, item, project_id) VALUES (?1, ?2, ?3)
         ON CONFLICT DO UPDATE SET item = ?2`,
        id,
        JSON.stringify(item),
        projectId,
      );
      return item;
    });
  }

  remove(id: string): void {
    this.#db.run(`DELETE FROM ${this.#table} WHERE id = ?`, id);
  }

  #where(column: string, value: string): T[] {
    const sql = `SELECT item FROM ${this.#table} WHERE ${column} = ? ORDER BY rowid`;
    return this.#db
      .all<{ item: string }>(sql, value)
      .map(({ item }) => this.#upgrade(JSON.parse(item) as T));
  }
}

export const agentsIn = (db: Database): ProjectItems<SavedAgent> =>
  new ProjectItems(db, "saved_agents", "agent", upgradeAgent);
export const teamsIn = (db: Database): ProjectItems<Team> =>
  new ProjectItems(db, "teams", "team", upgradeTeam);
export const triggersIn = (db: Database): ProjectItems<Trigger> =>
  new ProjectItems(db, "triggers", "trigger", upgradeTrigger);

/** An id that can be typed, and put in an address: "nightly-review", then "nightly-review-2". */
export function newId(name: string, fallback: string, isTaken: (id: string) => boolean): string {
  const words = deburr(name)
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const stem = words?.join("-") ?? fallback;
  let id = stem;
  for (let count = 2; isTaken(id); count++) id = `${stem}-${count}`;
  return id;
}

/** The agents that do the work, in their order. */
export function agentsOf(db: Database, { kind, id }: Assignee): SavedAgent[] {
  const ids = kind === "agent" ? [id] : teamsIn(db).get(id).agentIds;
  return ids.map((each) => agentsIn(db).get(each));
}
