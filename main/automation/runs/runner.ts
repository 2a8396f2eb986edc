import { isWorthWaiting } from "#main/launch/wait.ts";
import type { Store } from "#main/store/store.ts";
import { reportFailure } from "#main/system/background-task.ts";
import { isStillRunning } from "#main/system/process-mark.ts";
import { isActive } from "#shared/agents/vocabulary.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { SECOND } from "#shared/time.ts";
import { announce } from "./announce.ts";
import { carryOut, type Outcome } from "./carry-out.ts";
import { prepareNextAgent } from "./next-agent.ts";
import { RunLog } from "./run-log.ts";
import { type Order, ownedByThisProcess, type Run } from "./run.ts";
import { endOrphan, startWatchdog } from "./watchdog.ts";

const STOPPED_BY_HAND = "Stopped by hand.";
/** A holder that lives ends its agent well within this. */
const STOPS_WITHIN = 20 * SECOND;

interface OwnedRun {
  title: string;
  stopper: AbortController;
  ended: Promise<void>;
}

/** Carries out the runs that this process holds, and tends those that nobody does. */
export class Runner {
  readonly log: RunLog;
  readonly #store: Store;
  readonly #owned = new Map<number, OwnedRun>();
  readonly #reconsidering = new Map<number, Promise<void>>();
  #isClosing = false;

  constructor(store: Store) {
    this.#store = store;
    this.log = new RunLog(store.db);
    // Whoever stops or removes a run, in any process, does it through the store.
    store.events.on("changed", () => {
      try {
        this.#obeyStops();
      } catch (error) {
        reportFailure(error);
      }
    });
  }

  /** Settles once its first agent has started, or cannot. Null while its last run has not ended. */
  async start(order: Order): Promise<Run | null> {
    if (this.#isClosing) throw new OperationError("unavailable", "Spillway is closing.");
    this.#failAbandoned();
    const run = this.log.begin(order);
    if (!run) return null;

    await new Promise<void>((decided) => this.#own(run, decided));
    return this.log.get(run.id);
  }

  stop(runId: number, message = STOPPED_BY_HAND): void {
    this.#store.db.transaction(() => {
      const run = this.log.get(runId);
      if (!isActive(run)) throw new OperationError("conflict", `Run ${runId} has ended already.`);
      this.log.update(
        runId,
        run.status === "waiting" ? { status: "stopped", message } : { stopAskedAt: Date.now() },
      );
    });
    this.#failAbandoned();
  }

  tick(): void {
    this.#failAbandoned();
    for (const run of this.log.active()) {
      if (run.status !== "waiting" || this.#reconsidering.has(run.id)) continue;
      const looking = this.#reconsider(run)
        .catch(reportFailure)
        .finally(() => this.#reconsidering.delete(run.id));
      this.#reconsidering.set(run.id, looking);
    }
  }

  titles(): string[] {
    return [...this.#owned.values()].map(({ title }) => title);
  }

  /** Ends what this process holds. A waiting run stays, for the next host. */
  async close(): Promise<void> {
    this.#isClosing = true;
    const owned = [...this.#owned.values()];
    for (const { stopper } of owned) stopper.abort("Stopped, as Spillway was closed.");
    await Promise.all([...owned.map(({ ended }) => ended), ...this.#reconsidering.values()]);
  }

  #own(run: Run, decided: () => void): void {
    const stopper = new AbortController();
    let stopWatchdog: (() => void) | undefined;
    const onAgentStart = (): void => {
      const { agentPid } = this.log.get(run.id).holder;
      stopWatchdog?.();
      stopWatchdog = agentPid ? startWatchdog(agentPid) : undefined;
      decided();
    };
    const ended = carryOut(this.#store, run.id, { signal: stopper.signal, onAgentStart })
      .then((outcome) => this.#settle(run, outcome))
      .catch(reportFailure)
      .finally(() => {
        stopWatchdog?.();
        this.#owned.delete(run.id);
        decided();
      });
    this.#owned.set(run.id, { title: run.title, stopper, ended });
  }

  #settle({ id }: Run, outcome: Outcome): void {
    this.#store.db.transaction(() => {
      if (this.log.update(id, outcome)) announce(this.#store, this.log.get(id));
    });
  }

  /** Every round, and not only at the reset: providers reset early, and rules get edited. */
  async #reconsider(run: Run): Promise<void> {
    const work = this.log.workOf(run.id);
    if (!work) return;
    // What keeps it from being judged is met again, and reported, once it is taken up.
    const next = await prepareNextAgent(this.#store, run, work).catch(() => null);
    if ((next && isWorthWaiting(next.launch) && work.waitForReset) || this.#isClosing) return;

    const taken = { status: "running", message: null, retryAt: null } as const;
    const isOurs = this.#store.db.transaction(
      () =>
        this.log.find(run.id)?.status === "waiting" &&
        this.log.update(run.id, { ...taken, holder: ownedByThisProcess() }),
    );
    if (isOurs) this.#own(run, () => {});
  }

  #obeyStops(): void {
    for (const [id, { stopper }] of this.#owned) {
      if (this.log.find(id)?.stopAskedAt !== null) stopper.abort(STOPPED_BY_HAND);
    }
  }

  #failAbandoned(): void {
    for (const run of this.log.active().filter((each) => this.#isAbandoned(each))) {
      // The next run must not overlap its agent, so the run keeps its place until that has gone.
      const orphan = this.#livingAgentOf(run);
      if (orphan) {
        endOrphan(orphan);
        continue;
      }
      const message = "Cut short: the Spillway process that held it has gone.";
      this.#store.db.transaction(() => {
        if (this.#isAbandoned(this.log.get(run.id)))
          this.#settle(run, { status: "failed", message, retryAt: null });
      });
    }
  }

  #isAbandoned({ id, status, holder, stopAskedAt }: Run): boolean {
    if (status !== "running" || this.#owned.has(id)) return false;

    if (holder.pid === process.pid) return true;
    if (stopAskedAt !== null && Date.now() - stopAskedAt > STOPS_WITHIN) return true;
    return !isStillRunning(holder.pid, holder.mark ?? holder.since);
  }

  #livingAgentOf({ id, holder }: Run): number | null {
    if (!holder.agentPid) return null;
    const stepStart = this.log.steps(id).at(-1)?.startedAt;
    const seenAt = stepStart ? Date.parse(stepStart) : holder.since;
    return isStillRunning(holder.agentPid, holder.agentMark ?? seenAt) ? holder.agentPid : null;
  }
}
