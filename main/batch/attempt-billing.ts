import { EventEmitter, once } from "node:events";
import { Mutex } from "es-toolkit";
import { type NewEntry, record, settle, tokensOf, UNANSWERED } from "#main/spend/ledger.ts";
import { waitForRate } from "#main/spend/rate.ts";
import type { Answer, Usage } from "#shared/admission/answer.ts";
import { canReroute } from "#shared/admission/plan.ts";
import { tokensIn } from "#shared/admission/template.ts";
import type { AttemptStatus } from "#shared/operations/ledger.ts";
import { SECOND } from "#shared/time.ts";
import { type Admission, conditionsOf } from "./admit.ts";
import type { AttemptSize, CapBounds } from "./attempt-sizer.ts";
import { billBatch, stateOf } from "./batches.ts";
import type { Item } from "./items.ts";
import type { BudgetMeter } from "./meters/budget-meter.ts";
import type { RunContext } from "./run-context.ts";
import { sleep } from "./sleep.ts";
import type { Deferral } from "./targets/target.ts";

/** An attempt that has been billed, and may start. */
export interface BilledAttempt {
  kind: "billed";
  id: number;
  entry: NewEntry;
  cap: number | undefined;
  onEnd: ((gauges: Answer["gauges"]) => void) | undefined;
}

export type Start =
  | BilledAttempt
  /** No attempt may start. Without a deferral, the run was halted. */
  | { kind: "closed"; deferral: Deferral | null }
  /** Not even a whole window has room for this item. */
  | { kind: "too-large"; against: string };

type Wait = { kind: "wait"; until: () => Promise<unknown> };

export interface Ending {
  status: AttemptStatus;
  note: string | null;
  hasItemEnded: boolean;
}

/**
 * Lets attempts start one by one, as the rules, the gauges and the budget allow. It bills each
 * before it is asked, so that it stays billed whatever becomes of this process.
 */
export class AttemptBilling {
  readonly #context: RunContext;
  readonly #admission: Admission;
  readonly #oneByOne = new Mutex();
  readonly #events = new EventEmitter();
  #inFlight = 0;

  constructor(context: RunContext, admission: Admission) {
    this.#context = context;
    this.#admission = admission;
  }

  async begin(item: Item, bounds: CapBounds, signal: AbortSignal): Promise<Start> {
    const { db, opened, onWait } = this.#context;
    await this.#oneByOne.acquire();
    try {
      while (!signal.aborted) {
        const deferral =
          (await opened.recheck()) ?? (await opened.gauges?.clearance(signal, { onWait }));
        if (deferral || signal.aborted) return { kind: "closed", deferral: deferral ?? null };

        const outcome = db.transaction(() => this.#bill(item, bounds, signal));
        if (outcome.kind !== "wait") return outcome;
        await outcome.until();
      }
      return { kind: "closed", deferral: null };
    } finally {
      this.#oneByOne.release();
    }
  }

  /** Corrects the bill. Call it in the transaction that stores the result. */
  end(
    { id, entry, onEnd }: BilledAttempt,
    answer: Answer,
    { status, note, hasItemEnded }: Ending,
  ): Usage {
    const { db } = this.#context;
    const billed = tokensOf([entry]);
    const answerTokens = answer.fault ? entry.tokensOut : tokensIn(answer.text);
    const usage = answer.usage ?? {
      tokensIn: Math.max(0, billed - answerTokens),
      tokensOut: answerTokens,
    };
    const estimated = answer.usage === null || Boolean(answer.isEstimate);
    const repeats = answer.ownRetries ?? 0;

    settle(db, id, { ...usage, status, estimated, note });
    for (let repeat = 0; repeat < repeats; repeat++)
      record(db, { ...entry, status: "retry", note: "The CLI repeated a request by itself." });
    const tokens = tokensOf([usage]) + (repeats - 1) * billed;
    const estimates = estimated ? tokens : (repeats - 1) * billed;
    this.#charge({ tokens, estimates, requests: repeats }, Number(hasItemEnded));
    // A refusal shows a full gauge, which must not keep a rerun by hand from trying.
    onEnd?.(answer.fault === "limit" ? [] : answer.gauges);

    this.#inFlight -= 1;
    this.#events.emit("ended");
    return usage;
  }

  #bill(item: Item, bounds: CapBounds, signal: AbortSignal): Start | Wait {
    const { db, job, role, lease, sizer } = this.#context;
    const { share, cost, plan } = this.#admission;
    if (!lease.renew() || stateOf(db, job.job) !== "running")
      return { kind: "closed", deferral: null };
    const outdated = share?.outdated();
    if (outdated) return { kind: "closed", deferral: outdated };

    const defer = (meter: BudgetMeter): Start => ({
      kind: "closed",
      deferral: share?.defer(meter, plan.itemsNow + plan.itemsLater) ?? null,
    });
    const requests = share?.meterOf("requests");
    if (requests && Math.min(...Object.values(requests.left())) < 1) return defer(requests);

    const tokens = share?.meterOf("tokens");
    const question = { prompt: item.prompt, bounds, cost, allowance: share?.budget.tokens ?? null };
    const size = sizer.sizeOf({ ...question, left: tokens?.left() });
    // Those in flight are billed at their most, and will give some of it back.
    if ((!size || size.isSqueezed) && this.#inFlight > 0)
      return { kind: "wait", until: () => once(this.#events, "ended", { signal }).catch(() => {}) };
    if (!size) {
      if (!tokens) throw new Error("An attempt that no budget limits did not fit.");
      const canWait =
        canReroute(conditionsOf(job, role)) ||
        sizer.canEverFit({ ...question, left: tokens.whole() });
      return canWait ? defer(tokens) : { kind: "too-large", against: tokens.room.against };
    }

    const wait = share ? waitForRate(db, share.budget, tokensOf([size.bill]), Date.now()) : 0;
    // A second at a time, as an answer that comes meanwhile frees some of the rate.
    if (wait > 0) return { kind: "wait", until: () => sleep(Math.min(wait, SECOND), signal) };
    return this.#recordBill(item, size);
  }

  #recordBill({ key }: Item, { bill, cap }: AttemptSize): BilledAttempt {
    const { db, job, role, opened } = this.#context;
    const entry: NewEntry = {
      ...opened.billing,
      ...bill,
      at: Date.now(),
      budget: job[role]?.budget ?? null,
      job: job.job,
      key,
      status: "failed",
      estimated: true,
      note: UNANSWERED,
    };
    const tokens = tokensOf([bill]);
    this.#charge({ tokens, estimates: tokens, requests: 1 }, 0);
    const id = record(db, entry);
    this.#inFlight += 1;
    return { kind: "billed", id, entry, cap, onEnd: opened.gauges?.start() };
  }

  #charge(
    amounts: { tokens: number; estimates: number; requests: number },
    itemsEnded: number,
  ): void {
    const { db, job } = this.#context;
    this.#admission.share?.charge(amounts, itemsEnded);
    billBatch(db, job.job, amounts.tokens, amounts.estimates);
  }
}
