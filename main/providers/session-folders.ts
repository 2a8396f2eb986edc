import { cpSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { canonical, entriesOf, statOf } from "#main/system/files.ts";
import { planCopy } from "./copy-conversation.ts";
import { CannotFollow } from "./launch-syntax.ts";

/** Conversations kept as `sessions/<project>/<id>/`, as Grok and Kimi keep them. */
export class SessionFolders {
  readonly #log: string;
  readonly #cwdOf: (folder: string) => string | undefined;

  /** `log` is the append-only file in each folder that holds the turns. */
  constructor(log: string, cwdOf: (folder: string) => string | undefined) {
    this.#log = log;
    this.#cwdOf = cwdOf;
  }

  find(directory: string, id: string): string | undefined {
    if (!/^[\w-]+$/.test(id)) return undefined;
    return projectsIn(directory)
      .map((project) => join(project, id))
      .find((folder) => this.#logOf(folder));
  }

  /** The conversation with this id, or else the folder's latest, and the plan to take it along. */
  follow(
    wanted: { id: string | null; cwd: string },
    { from, to }: { from: string; to: string },
  ): { id: string; prepare: () => void } {
    // An earlier launch may have been redirected too, so it can be on either side.
    const id = wanted.id ?? this.#latest([from, to], wanted.cwd);
    if (!id || !(this.find(from, id) ?? this.find(to, id))) {
      throw new CannotFollow(
        "only a conversation that is resumed by its id, or continued, can go along",
      );
    }
    return { id, prepare: this.planMove(id, from, to) };
  }

  planMove(id: string, from: string, to: string): () => void {
    const source = this.find(from, id);
    if (!source) return () => {};

    const target = join(to, relative(from, source));
    const log = join(source, this.#log);
    const copyLog = planCopy(log, join(target, this.#log));
    return () => {
      if ((this.#logOf(target)?.size ?? -1) > (this.#logOf(source)?.size ?? 0)) return;
      // The log goes last, so that a copy which is cut short is not taken for a conversation.
      cpSync(source, target, { recursive: true, filter: (file) => file !== log });
      copyLog();
    };
  }

  #latest(directories: readonly string[], cwd: string): string | undefined {
    const latest = directories
      .flatMap(projectsIn)
      .flatMap((project) => entriesOf(project).map((id) => join(project, id)))
      .map((folder) => ({ folder, at: this.#logOf(folder)?.mtimeMs ?? 0 }))
      .toSorted((a, b) => b.at - a.at)
      .find(
        ({ folder, at }) => at > 0 && canonical(this.#cwdOf(folder) ?? folder) === canonical(cwd),
      );
    return latest && basename(latest.folder);
  }

  #logOf(folder: string): ReturnType<typeof statOf> {
    return statOf(join(folder, this.#log));
  }
}

function projectsIn(directory: string): string[] {
  return entriesOf(join(directory, "sessions")).map((name) => join(directory, "sessions", name));
}
