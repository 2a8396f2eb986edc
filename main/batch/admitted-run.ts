import {
  type Answer,
  CUT_OFF,
  type Fault,
  type Usage,
  withoutThinking,
} from "#shared/admission/answer.ts";
import { asOneLine } from "#shared/admission/words.ts";
import { messageOf, OperationError } from "#shared/operations/errors.ts";
import { DAY, formatDuration, MINUTE, SECOND } from "#shared/time.ts";
import type { Admission } from "./admit.ts";
import { AttemptBilling, type Start, type BilledAttempt } from "./attempt-billing.ts";
import { ANY_CAP, type CapBounds } from "./attempt-sizer.ts";
import { updateBatch } from "./batches.ts";
import { appendResult } from "./files/out-file.ts";
import { failItem, finishItem, type Item, keepAnswer, pendingItems, putLast } from "./items.ts";
import type { RunContext } from "./run-context.ts";
import { sleep } from "./sleep.ts";
import type { Deferral } from "./targets/target.ts";

const BACK_OFF = SECOND / 2;
const LONGEST_NOTE = 400;
/** After a 429 that names no time, and the bounds on one that does. */
const AFTER_LIMIT = { unknown: 15 * MINUTE, least: 2 * SECOND, most: 31 * DAY };
/** An answer this near its cap was ended by that, and not by the server's own limit. */
const NEAR_CAP = 0.9;

type Judged =
  | { output: string; model: string | null; fault?: undefined }
  | {
      /** "undecided" is a check that ran out of time. */
      fault: Fault | "rejected" | "undecided" | "aborted";
      message: string;
      /** An answer that was paid for, and has not passed its checks. */
      unchecked?: { output: string; model: string | null };
    };

/** Runs the items that one plan admitted. */
export class AdmittedRun {
  readonly #context: RunContext;
  readonly #admission: Admission;
  readonly #billing: AttemptBilling;
  readonly #over = new AbortController();
  readonly #signal: AbortSignal;
  #deferral: Deferral | null = null;
  #failure: Error | null = null;
  #hasResult = false;

  constructor(context: RunContext, admission: Admission) {
    this.#context = context;
    this.#admission = admission;
    this.#billing = new AttemptBilling(context, admission);
    this.#signal = AbortSignal.any([context.halt, this.#over.signal]);
  }

  /** Gives the deferral that ended it early, if one did. Throws when the job must stop. */
  async run(): Promise<Deferral | null> {
    const { db, job, breaker } = this.#context;
    const inFlight = new Set<Promise<void>>();
    let started = 0;
    try {
      for (const item of pendingItems(db, job.job)) {
        while (inFlight.size >= breaker.widthOf(job.concurrency)) await Promise.race(inFlight);
        if (this.#signal.aborted || started++ === this.#admission.allowed) break;
        const work: Promise<void> = this.#work(item)
          .catch((error: Error) => this.#fail(error))
          .finally(() => inFlight.delete(work));
        inFlight.add(work);
      }
    } finally {
      await Promise.all(inFlight);
    }
    if (this.#failure) throw this.#failure;
    return this.#deferral;
  }

  async #work(item: Item): Promise<void> {
    const { job, sizer } = this.#context;
    let bounds = ANY_CAP;
    for (let retries = 0; ;) {
      const start = await this.#billing.begin(item, bounds, this.#signal);
      if (start.kind !== "billed") return this.#notStarted(item, bounds, start);

      const answer = await this.#ask(item.prompt, start.cap);
      const otherBounds = this.#boundsAfter(answer, start.cap, bounds);
      // The endpoint will not take a cap that this answer would fit under.
      const judged =
        answer.fault === "cap" && !otherBounds ? CUT_OFF : await this.#judge(item, answer);
      const isRetried =
        retries < job.retries && (judged.fault === "error" || judged.fault === "rejected");
      const triesAgain = isRetried || otherBounds !== null;

      const usage = this.#settle(item, start, answer, judged, triesAgain);
      if (!answer.fault) sizer.learn(item.prompt, usage, bounds);
      if (!triesAgain) return this.#react(judged, answer);
      if (judged.fault === "error") await sleep(BACK_OFF * 2 ** retries, this.#signal);
      bounds = otherBounds ?? bounds;
      retries += Number(isRetried);
    }
  }

  /** Set when only the cap stood in the way, and another may do. That is not one of the retries. */
  #boundsAfter(answer: Answer, cap: number | undefined, bounds: CapBounds): CapBounds | null {
    if (cap === undefined) return null;
    if (answer.fault === "cap") {
      const most = Math.min(bounds.most, answer.mostCap ?? Infinity);
      if (most === bounds.most) return bounds;
      return most >= bounds.least ? { ...bounds, most } : null;
    }
    const isCutByCap =
      answer.fault === "cut-off" && (answer.usage?.tokensOut ?? 0) >= cap * NEAR_CAP;
    return isCutByCap ? this.#context.sizer.afterCutOff(cap, bounds) : null;
  }

  #notStarted(item: Item, bounds: CapBounds, start: Exclude<Start, BilledAttempt>): void {
    const { db, job } = this.#context;
    const wasCutOff = bounds.least > 0;
    if (start.kind === "too-large") {
      const message = wasCutOff
        ? `The answer was cut off, and a whole window of ${start.against} has no room for a longer one.`
        : `The item may take more than a whole window of ${start.against} allows.`;
      failItem(db, job.job, item, message);
      return this.#count({ fault: wasCutOff ? "cut-off" : "unfit", message });
    }
    // An answer that never ends must not use up window after window, with the others behind it.
    if (wasCutOff && start.deferral?.budget) {
      if (item.failures === 0) putLast(db, job.job, item);
      else failItem(db, job.job, item, "The answer was cut off by what was left of the budget.");
    }
    this.#end(start.deferral);
  }

  async #ask(prompt: string, cap: number | undefined): Promise<Answer> {
    const { opened, job, abort } = this.#context;
    const limit = job.timeoutMinutes * MINUTE;
    const attempt = new AbortController();
    const giveUp = (): void => attempt.abort();
    const timer = setTimeout(giveUp, limit);
    abort.addEventListener("abort", giveUp);
    try {
      const answer = await opened.ask(prompt, attempt.signal, cap);
      return answer.fault && attempt.signal.aborted
        ? { ...answer, fault: "error", message: `No answer came within ${formatDuration(limit)}.` }
        : answer;
    } catch (error) {
      return { fault: "setup", message: messageOf(error), usage: null };
    } finally {
      clearTimeout(timer);
      abort.removeEventListener("abort", giveUp);
    }
  }

  async #judge({ key, prompt }: Item, answer: Answer): Promise<Judged> {
    const { checks, abort } = this.#context;
    const aborted = { fault: "aborted", message: "It was given up in flight." } as const;
    if (answer.fault) return abort.aborted ? aborted : answer;

    const unchecked = { output: withoutThinking(answer.text, prompt), model: answer.model };
    try {
      const verdict = await checks.judge(key, unchecked.output, abort);
      if (verdict.problem === undefined) return { ...verdict, model: answer.model };
      const fault = verdict.isUndecided ? "undecided" : "rejected";
      return { ...(abort.aborted ? aborted : { fault, message: verdict.problem }), unchecked };
    } catch (error) {
      return { fault: "setup", message: messageOf(error), unchecked };
    }
  }

  /** The bill and the result are one transaction. The output file follows from it. */
  #settle(
    item: Item,
    attempt: BilledAttempt,
    answer: Answer,
    judged: Judged,
    triesAgain: boolean,
  ): Usage {
    const { db, job, role, lease, checks } = this.#context;
    const rerouted = role === "reroute";
    if (judged.fault) {
      const note = noteOf(judged);
      const hasItemEnded = !triesAgain && !leavesItemPending(judged);
      const status = triesAgain ? "retry" : "failed";
      return db.transaction(() => {
        const { unchecked } = judged;
        if (unchecked?.output.trim())
          keepAnswer(db, job.job, item, { ...unchecked, rerouted }, judged.fault !== "rejected");
        if (hasItemEnded) failItem(db, job.job, item, note);
        return this.#billing.end(attempt, answer, { status, note, hasItemEnded });
      });
    }

    const result = { ...judged, rerouted, passedChecks: checks.fingerprint };
    const { usage, isOursToWrite } = db.transaction(() => {
      this.#keepModel();
      return {
        usage: this.#billing.end(attempt, answer, { status: "ok", note: null, hasItemEnded: true }),
        isOursToWrite: finishItem(db, job.job, item, result) && lease.renew(),
      };
    });
    if (isOursToWrite) appendResult(job, { ...item, ...result });
    return usage;
  }

  #keepModel(): void {
    const { db, job, role, opened } = this.#context;
    const { keeps } = opened;
    if (keeps && !this.#hasResult)
      updateBatch(db, job.job, ({ models }) => ({ models: { ...models, [role]: keeps } }));
    this.#hasResult = true;
  }

  #react(judged: Judged, answer: Answer): void {
    if (judged.fault === "setup") throw new OperationError("unavailable", noteOf(judged));
    if (answer.fault === "limit")
      return this.#end(deferralAtLimit(noteOf(answer), answer.resetsAt));
    if (judged.fault !== "aborted") this.#count(judged);
  }

  #count(judged: Judged): void {
    const { breaker } = this.#context;
    const reason =
      judged.fault === "unfit" ? breaker.countUnfit() : breaker.count(judged.fault !== undefined);
    if (reason && judged.fault)
      throw new OperationError("unavailable", `${reason} ${noteOf(judged)}`);
  }

  #end(deferral: Deferral | null): void {
    if (deferral && (!this.#deferral || deferral.isLimit)) this.#deferral = deferral;
    this.#over.abort();
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    this.#over.abort();
  }
}

/** A server's or a command's words are stored, and shown in terminals. */
function noteOf({ message }: { message: string }): string {
  return asOneLine(message.slice(0, LONGEST_NOTE));
}

/** These say nothing against the item. */
function leavesItemPending({ fault }: Judged): boolean {
  return fault === "limit" || fault === "setup" || fault === "aborted";
}

function deferralAtLimit(reason: string, resetsAt: number | undefined): Deferral {
  const now = Date.now();
  const wait = resetsAt === undefined ? AFTER_LIMIT.unknown : resetsAt - now;
  return {
    reason,
    until: now + Math.min(Math.max(wait, AFTER_LIMIT.least), AFTER_LIMIT.most),
    isLimit: true,
  };
}
