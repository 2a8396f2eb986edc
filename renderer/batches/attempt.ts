import { formatCount } from "#shared/admission/words.ts";
import type { LedgerEntry } from "#shared/operations/ledger.ts";
import type { Tone } from "../ui/tone.ts";

export const STATUS_TONES = {
  ok: "calm",
  retry: "amber",
  failed: "red",
  "in flight": "neutral",
} as const satisfies Record<string, Tone>;

/** An attempt is billed as failed until its answer comes, which is not what it should look like. */
export function statusOf({ status, isInFlight }: LedgerEntry): keyof typeof STATUS_TONES {
  return isInFlight ? "in flight" : status;
}

export function billOf({ tokensIn, tokensOut, estimated }: LedgerEntry): string {
  return `${estimated ? "≈ " : ""}${formatCount(tokensIn + tokensOut)}`;
}
