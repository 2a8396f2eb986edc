import { setMaxListeners } from "node:events";
import { isEqual, minBy, union, uniqWith } from "es-toolkit";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import type { JobLease, Exclusive } from "#main/spend/job-leases.ts";
import { recentAttempts } from "#main/spend/unit-cost.ts";
import { canReroute } from "#shared/admission/plan.ts";
import type { BatchPlan, RunNews, Target } from "#shared/operations/batches.ts";
import { messageOf } from "#shared/operations/errors.ts";
import { SECOND } from "#shared/time.ts";
import {
  type Admission,
  admit,
  budgetToPilot,
  conditionsOf,
  deferredPlan,
  NeverFits,
} from "./admit.ts";
import { AdmittedRun } from "./admitted-run.ts";
import { AttemptSizer } from "./attempt-sizer.ts";
import { type Batch, batchNamed, stateOf, updateBatch } from "./batches.ts";
import { Breaker } from "./breaker.ts";
import { type Checks, compileChecks } from "./checks.ts";
import { rewriteOutFile } from "./files/out-file.ts";
import { countItems, pendingItems, skipBeyond } from "./items.ts";
import { environmentOf, type Job, type Role } from "./job.ts";
import { recheckResults } from "./recheck.ts";
import type { RunContext } from "./run-context.ts";
import { sleep } from "./sleep.ts";
import { openTarget } from "./targets/open-target.ts";
import { type Deferral, isDeferral } from "./targets/target.ts";

const LOOK_EVERY = SECOND / 2;
const RENEW_EVERY = 20 * SECOND;

const WHILE_CLAIMED: Record<Exclusive, (name: string | null) => string> = {
  account: (id) => `is using ${id}`,
  pilot: (budget) => `is measuring its cost on the budget "${budget}"`,
};

/** One run of a batch whose lease this process holds: as far as the quota, the rules and the answers allow. */
export class BatchRun {
  readonly #store: ScanningStore;
  readonly #lease: JobLease;
  readonly #job: Job;
  readonly #halt = new AbortController();
  readonly #halted: AbortSignal;
  readonly #abort: AbortController;

  /** `abort` gives up the attempts in flight. */
  constructor(store: ScanningStore, lease: JobLease, abort: AbortController) {
    this.#store = store;
    this.#lease = lease;
    this.#job = batchNamed(store.db, lease.job).spec;
    this.#abort = abort;
    this.#halted = AbortSignal.any([this.#halt.signal, abort.signal]);
    setMaxListeners(0, this.#abort.signal);
  }

  /** Stores how it ended, and gives up the lease. Rejects with whatever stopped the job. */
  async run(): Promise<void> {
    this.#tell({ kind: "started" });
    const timers = [
      setInterval(() => this.#guarded(() => this.#obey()), LOOK_EVERY),
      setInterval(
        () => this.#guarded(() => this.#lease.renew() || this.#abort.abort()),
        RENEW_EVERY,
      ),
    ];
    try {
      const deferral = await this.#work();
      await this.#conclude((batch) => this.#endingOf(batch, deferral));
    } catch (error) {
      // If the store is failing, the first error says so.
      await this.#conclude(() => stoppedBy(error)).catch(() => {});
      throw error;
    } finally {
      timers.forEach(clearInterval);
    }
  }

  async #work(): Promise<Deferral | null> {
    const { db } = this.#store;
    const job = this.#job;
    const checks = await compileChecks(job, environmentOf(job, this.#store.env));
    for (const text of batchNamed(db, job.job).notices) this.#tell({ kind: "note", text });
    await recheckResults(db, job.job, checks, { halt: this.#halted, abort: this.#abort.signal });
    await this.#rewriteOutFile();
    if (job.limit !== undefined) skipBeyond(db, job.job, job.limit);

    const deferral = await this.#drain("target", job.target, checks);
    // A 429 is never worked around, not even on another target.
    if (!deferral || deferral.isLimit || !job.reroute || !canReroute(conditionsOf(job, "target")))
      return deferral;
    const second = await this.#drain("reroute", job.reroute, checks);
    return second && (minBy([second, deferral], ({ until }) => until ?? Infinity) ?? second);
  }

  /** Works on one target until no item is left, or it holds the rest back. */
  async #drain(role: Role, target: Target, checks: Checks): Promise<Deferral | null> {
    const { db } = this.#store;
    const job = this.#job;
    const breaker = new Breaker();
    const signals = { halt: this.#halted, abort: this.#abort.signal };

    while (this.#hasWork()) {
      const opened = await openTarget(
        this.#store,
        job,
        target,
        batchNamed(db, job.job).models[role],
      );
      opened.announce?.();
      if (isDeferral(opened)) return this.#deferred(opened, role);
      try {
        // Two jobs on one subscription would each count on the same room, and spoil each other's measure.
        await this.#awaitClaim("account", opened.gauges?.account.id ?? null);
        const deferral = await this.#workOn({
          db,
          job,
          role,
          opened,
          checks,
          breaker,
          sizer: new AttemptSizer({
            takesCap: opened.takesCap,
            maxTokens: job.maxTokens,
            history: recentAttempts(db, { job: job.job, target: opened.billing }),
          }),
          lease: this.#lease,
          onWait: (note) => this.#noteWait(note),
          ...signals,
        });
        if (deferral && (deferral.isLimit || (deferral.until ?? Infinity) > Date.now()))
          return deferral;
      } finally {
        this.#guarded(() => this.#lease.claim("pilot", null));
        await opened.close?.();
      }
    }
    return null;
  }

  async #workOn(context: RunContext): Promise<Deferral | null> {
    const { db, job, role, opened } = context;
    while (this.#hasWork()) {
      // A pilot reserves on a guess. Many at once could each cost far more, and overspend together.
      await this.#awaitClaim("pilot", budgetToPilot(db, context));
      if (!this.#hasWork()) break;

      const unready = await opened.gauges?.clearance(context.halt, {
        toMeasure: true,
        onWait: context.onWait,
      });
      if (unready) return this.#deferred(unready, role);

      const admission = this.#reserve(context);
      const { plan, allowed, share, binding } = admission;
      const deferral = await new AdmittedRun(context, admission)
        .run()
        .finally(() => this.#guarded(() => share?.meters.forEach((meter) => meter.release())));
      if (deferral) return deferral;

      const plansAgain = allowed > 0 && (plan.isPilot || conditionsOf(job, role).deadline);
      if (share && binding && !plansAgain && this.#hasWork())
        return share.defer(binding, this.#pending(), { couldRunSome: plan.canRunWhatFits });
    }
    return null;
  }

  /** Plans and reserves in one transaction, so that no two jobs count on the same headroom. */
  #reserve({ db, job, role, opened }: RunContext): Admission {
    const admission = db.transaction(() => {
      const [first] = pendingItems(db, job.job);
      const { waitingSince } = batchNamed(db, job.job);
      const admitted = admit(db, {
        job,
        role,
        opened,
        items: this.#pending(),
        sample: first?.prompt ?? "",
        waitingSince,
      });
      const { allowed, plan, cost } = admitted;
      if (allowed > 0)
        admitted.share?.meters.forEach((meter) => meter.reserve(allowed, plan.isPilot));

      const planned = Math.round(plan.itemsNow * cost.perItem * (1 + cost.replay));
      updateBatch(db, job.job, ({ tokens, ranOn }) => ({
        ranOn: allowed > 0 ? uniqWith([...ranOn, opened.place], isEqual) : ranOn,
        plannedTokens: cost.source === "guessed" ? null : tokens + planned,
      }));
      return admitted;
    });
    this.#publish(admission.plan, role);
    return admission;
  }

  async #awaitClaim(kind: Exclusive, name: string | null): Promise<void> {
    let waitedFor: string | null = null;
    while (this.#hasWork()) {
      const other = this.#lease.claim(kind, name);
      if (other !== waitedFor) {
        const note = other && `Waiting for the job "${other}", which ${WHILE_CLAIMED[kind](name)}.`;
        this.#noteWait(note);
      }
      if (!other) return;
      waitedFor = other;
      await sleep(SECOND, this.#halted);
    }
  }

  #noteWait(note: string | null): void {
    updateBatch(this.#store.db, this.#job.job, () => ({ note }));
    if (note) this.#tell({ kind: "note", text: note });
  }

  #deferred(deferral: Deferral, role: Role): Deferral {
    this.#publish(deferredPlan(deferral, this.#job, role, this.#pending()), role);
    return deferral;
  }

  #publish(plan: BatchPlan, role: Role): void {
    if (role === "target") updateBatch(this.#store.db, this.#job.job, () => ({ plan }));
    this.#tell({ kind: "plan", plan, isReroute: role === "reroute" });
  }

  #tell(news: RunNews): void {
    this.#store.events.emit("batch-run", news);
  }

  #endingOf({ state, waitingSince }: Batch, deferral: Deferral | null): Partial<Batch> {
    const { pending, failed, skipped } = countItems(this.#store.db, this.#job.job);
    const now = Date.now();
    if (pending === 0) {
      const isWhole = failed + skipped === 0;
      return {
        state: failed > 0 ? "failed" : "done",
        note: null,
        resumeAt: null,
        waitingSince: null,
        ...(isWhole && { models: {} }),
      };
    }
    if (state !== "running") return { note: null };
    // Its host is closing, and the next one carries on.
    if (!deferral) return { state: "deferred", note: null, resumeAt: now };
    const waitsForBudget = deferral.budget !== undefined;
    if (deferral.until === null) return { state: "stopped", note: deferral.reason, waitsForBudget };
    return {
      state: "deferred",
      note: deferral.reason,
      resumeAt: deferral.until,
      waitsForBudget,
      waitingSince: waitingSince ?? now,
    };
  }

  async #rewriteOutFile(): Promise<void> {
    const { db } = this.#store;
    const news = await rewriteOutFile(db, this.#job);
    if (news.length === 0) return;
    updateBatch(db, this.#job.job, ({ notices }) => ({ notices: union(notices, news) }));
    for (const text of news) this.#tell({ kind: "note", text });
  }

  async #conclude(ending: (batch: Batch) => Partial<Batch>): Promise<void> {
    const { db } = this.#store;
    if (!this.#lease.renew()) return;
    const release = (change: (batch: Batch) => Partial<Batch>): void =>
      db.transaction(() => {
        updateBatch(db, this.#job.job, change);
        this.#lease.release();
      });
    try {
      await this.#rewriteOutFile();
    } catch (error) {
      release(() => stoppedBy(error));
      throw error;
    }
    release(ending);
  }

  #hasWork(): boolean {
    this.#obey();
    return !this.#halted.aborted && this.#lease.renew() && this.#pending() > 0;
  }

  #pending(): number {
    return countItems(this.#store.db, this.#job.job).pending;
  }

  /** Any process may pause or cancel the batch, through the store. */
  #obey(): void {
    const state = stateOf(this.#store.db, this.#job.job);
    if (state === "cancelled") this.#abort.abort();
    else if (state !== "running") this.#halt.abort();
  }

  /** For bookkeeping on the side. If the store is failing, the next attempt cannot be billed, and says so. */
  #guarded(work: () => unknown): void {
    try {
      work();
    } catch {
      // See above.
    }
  }
}

function stoppedBy(error: unknown): Partial<Batch> {
  return { state: "stopped", note: messageOf(error), waitsForBudget: error instanceof NeverFits };
}
