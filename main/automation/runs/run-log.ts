import { truncate } from "es-toolkit/compat";
import type { Database } from "#main/store/database.ts";
import { type Cause, isActive, type RunStatus } from "#shared/agents/vocabulary.ts";
import type { RunStep } from "#shared/operations/agents.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Origin } from "#shared/rules/vocabulary.ts";
import { withDefaults } from "#shared/with-defaults.ts";
import {
  NEW_RUN,
  type Order,
  ownedByThisProcess,
  STEP_DEFAULTS,
  type Work,
  WORK_DEFAULTS,
  type Run,
} from "./run.ts";

/** For each outcome, so that a night of blocked starts does not push out the runs that worked. */
const KEPT_PER_OUTCOME = 50;
/** Of an ended run's brief, and of its payload. */
const KEPT_CHARACTERS = 10_000;

const ORIGIN_OF: Record<Cause, Origin> = {
  hand: "manual",
  schedule: "scheduled",
  rule: "scheduled",
  webhook: "webhook",
};

interface RunFilter {
  projectId?: string | undefined;
  triggerId?: string | undefined;
  limit: number;
}

/** The runs of every host, with their output. */
export class RunLog {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Null when a run of the same subject has not ended. That one then counts a skipped start. */
  begin({ work, ...order }: Order): Run | null {
    return this.#db.transaction(() => {
      const busy = this.active().find(({ subject }) => subject === order.subject);
      if (busy) {
        if (order.cause !== "hand") this.update(busy.id, { skipped: busy.skipped + 1 });
        return null;
      }

      const state: Omit<Run, "id" | "status"> = {
        ...NEW_RUN,
        ...order,
        origin: ORIGIN_OF[order.cause],
        startedAt: Date.now(),
        agentsInAll: work.agentIds.length,
        holder: ownedByThisProcess(),
      };
      this.#db.run(
        `INSERT INTO runs (project_id, trigger_id, subject, status, state, work)
         VALUES (?, ?, ?, 'running', ?, ?)`,
        order.projectId,
        order.triggerId,
        order.subject,
        JSON.stringify(state),
        JSON.stringify(work),
      );
      return this.#select("id = last_insert_rowid()")[0] ?? null;
    });
  }

  find(id: number): Run | undefined {
    return this.#select("id = ?", id)[0];
  }

  get(id: number): Run {
    const run = this.find(id);
    if (!run) throw new OperationError("not-found", `No run has the number ${id}.`);
    return run;
  }

  active(): Run[] {
    return this.#select("status IN ('running', 'waiting')");
  }

  list({ projectId, triggerId, limit }: RunFilter): Run[] {
    return this.#select(
      "(?1 IS NULL OR project_id = ?1) AND (?2 IS NULL OR trigger_id = ?2) ORDER BY id DESC LIMIT ?3",
      projectId ?? null,
      triggerId ?? null,
      limit,
    );
  }

  latest(subject: string, beforeId = Number.MAX_SAFE_INTEGER): Run | undefined {
    return this.#select("subject = ? AND id < ? ORDER BY id DESC LIMIT 1", subject, beforeId)[0];
  }

  /** Null once the run has ended. */
  workOf(id: number): Work | null {
    const run = this.find(id);
    return run && isActive(run) ? this.#storedWork(id) : null;
  }

  briefOf(id: number): { brief: string | null; payload: string | null } {
    const { brief = null, payload = null } = this.#storedWork(id) ?? {};
    return { brief, payload };
  }

  /** For the agents that have yet to start. A run that is at work takes only the new options. */
  changeOrder(id: number, { title, work }: Order): void {
    this.#db.transaction(() => {
      const [run, before] = [this.find(id), this.workOf(id)];
      if (!run || !before) return;

      const { waitForReset, allowApiKey, timeLimitMinutes, brief } = work;
      let after = { ...before, waitForReset, allowApiKey, timeLimitMinutes };
      if (run.status === "waiting") {
        const done = before.agentIds.slice(0, run.agentsStarted);
        after = { ...after, brief, agentIds: [...done, ...work.agentIds.slice(done.length)] };
        this.update(id, { title, agentsInAll: after.agentIds.length });
      }
      this.#storeWork(id, after);
    });
  }

  /** An ended run never changes again. Returns whether this one did. */
  update(id: number, change: Partial<Run>): boolean {
    return this.#db.transaction(() => {
      const before = this.find(id);
      if (!before || !isActive(before)) return false;

      const { id: _, status, ...state } = { ...before, ...change };
      this.#db.run(
        "UPDATE runs SET status = ?, state = ? WHERE id = ?",
        status,
        JSON.stringify(isActive({ status }) ? state : { ...state, endedAt: Date.now() }),
        id,
      );
      if (!isActive({ status })) this.#tidy(id, before.subject, status);
      return true;
    });
  }

  steps(runId: number): RunStep[] {
    return this.#db
      .all<{ step: string }>("SELECT step FROM run_steps WHERE run_id = ? ORDER BY position", runId)
      .map(({ step }) => withDefaults(JSON.parse(step) as RunStep, STEP_DEFAULTS));
  }

  /** Does nothing for a run that was removed meanwhile. */
  putStep(runId: number, position: number, step: RunStep): void {
    this.#db.run(
      "INSERT OR REPLACE INTO run_steps (run_id, position, step) SELECT id, ?, ? FROM runs WHERE id = ?",
      position,
      JSON.stringify(step),
      runId,
    );
  }

  #storedWork(id: number): Work | null {
    const row = this.#db.get<{ work: string | null }>("SELECT work FROM runs WHERE id = ?", id);
    return withDefaults(JSON.parse(row?.work ?? "null") as Work | null, WORK_DEFAULTS);
  }

  #storeWork(id: number, work: Work): void {
    this.#db.run("UPDATE runs SET work = ? WHERE id = ?", JSON.stringify(work), id);
  }

  #tidy(id: number, subject: string, status: RunStatus): void {
    const work = this.#storedWork(id);
    const cut = (text: string): string => truncate(text, { length: KEPT_CHARACTERS });
    if (work)
      this.#storeWork(id, {
        ...work,
        brief: cut(work.brief),
        payload: work.payload && cut(work.payload),
      });
    this.#db.run(
      `DELETE FROM runs WHERE id IN
         (SELECT id FROM runs WHERE subject = ? AND status = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`,
      subject,
      status,
      KEPT_PER_OUTCOME,
    );
  }

  #select(where: string, ...values: (string | number | null)[]): Run[] {
    return this.#db
      .all<Pick<Run, "id" | "status"> & { state: string }>(
        `SELECT id, status, state FROM runs WHERE ${where}`,
        ...values,
      )
      .map(({ state, ...row }) => ({ ...withDefaults(JSON.parse(state) as Run, NEW_RUN), ...row }));
  }
}
