import type { Database } from "#main/store/database.ts";
import type { Budget, BudgetUnit } from "#shared/admission/budget.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import { spentSince, whenSpent } from "./ledger.ts";

/** A request reaches the server a moment after it is billed, and not every one as fast. */
const SPAN = MINUTE + SECOND;

/**
 * How long until an attempt of so many tokens keeps to the budget's rates. It goes by the ledger,
 * so it holds over all jobs and processes. Ask in the transaction that bills the attempt.
 */
export function waitForRate(db: Database, budget: Budget, tokens: number, now: number): number {
  const { name, requestsPerMinute, tokensPerMinute } = budget;

  const waitIn = (unit: BudgetUnit, span: number, allowed: number): number => {
    const range = { budget: name, unit, start: now - span + 1 };
    // What a clock that ran ahead recorded is in no minute that is under way.
    const spent = spentSince(db, range) - spentSince(db, { ...range, start: now + 1 });
    const excess = spent - Math.max(0, allowed);
    return excess > 0 ? (whenSpent(db, range, excess) ?? now) + span - now : 0;
  };
  return Math.max(
    requestsPerMinute ? waitIn("requests", SPAN, requestsPerMinute - 1) : 0,
    // Azure holds each second to its share of the minute, so requests are spread evenly.
    requestsPerMinute ? waitIn("requests", Math.ceil(SPAN / requestsPerMinute), 0) : 0,
    tokensPerMinute ? waitIn("tokens", SPAN, tokensPerMinute - tokens) : 0,
  );
}
