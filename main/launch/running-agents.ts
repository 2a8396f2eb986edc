import { uptime } from "node:os";
import type { Database } from "#main/store/database.ts";
import { isAlive } from "#main/system/processes.ts";
import type { Place } from "#shared/rules/decision.ts";
import type { Origin } from "#shared/rules/vocabulary.ts";
import { SECOND } from "#shared/time.ts";

export interface RunningAgent extends Place {
  pid: number;
  startedAt: number;
  cwd: string;
  origin: Origin;
  pinned: boolean;
  /** The rules that put it there. */
  ruleIds: string[];
}

/** A shim becomes its agent and cannot report the end, so an agent runs while its process does. */
export class RunningAgents {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  put({ pid, startedAt, ...agent }: RunningAgent): void {
    this.#db.run(
      "INSERT OR REPLACE INTO running VALUES (?, ?, ?)",
      pid,
      startedAt,
      JSON.stringify(agent),
    );
  }

  list(): RunningAgent[] {
    return this.#all().filter(isRunning);
  }

  forgetEnded(): void {
    for (const { pid } of this.#all().filter((agent) => !isRunning(agent))) {
      this.#db.run("DELETE FROM running WHERE pid = ?", pid);
    }
  }

  #all(): RunningAgent[] {
    return this.#db
      .all<{ pid: number; started_at: number; agent: string }>(
        "SELECT * FROM running ORDER BY started_at",
      )
      .map((row) => ({
        ...(JSON.parse(row.agent) as RunningAgent),
        pid: row.pid,
        startedAt: row.started_at,
      }));
  }
}

function isRunning({ pid, startedAt }: RunningAgent): boolean {
  const bootedAt = Date.now() - uptime() * SECOND;
  return startedAt > bootedAt && isAlive(pid);
}
