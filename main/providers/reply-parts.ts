import { round, sortBy } from "es-toolkit";
import { z } from "zod";
import type { Overage, Reading } from "#shared/quota/account.ts";
import { type Gauge, WINDOW_LENGTH, withoutLesserTwins } from "#shared/quota/gauge.ts";
import type { Scan } from "./provider.ts";
import { parseJson, unreadable } from "./replies.ts";

/** A number, also as decimal text. Not `z.coerce`, which reads null and "" as 0. */
export const Amount = z.union([
  z.number().nonnegative(),
  z
    .string()
    .regex(/^\d{1,20}(\.\d+)?$/)
    .transform(Number),
]);

export const IsoInstant = z.iso.datetime({ offset: true }).transform(Date.parse);
export const EpochMilliseconds = Amount.pipe(z.number().int().min(1e12).max(1e14));

/** Without the noise that would keep 0.29 from reaching 29 %. */
export function percentOf(part: number, whole = 1): number {
  return Math.min(round((part / whole) * 100, 6), 100);
}

/** A reply with no gauge in it is no reading. */
export function readingOf(
  name: string,
  gauges: readonly (Gauge | null)[],
  more: Pick<Reading, "readAt"> & Partial<Reading>,
): Scan {
  const all = withoutLesserTwins(gauges.filter((gauge) => gauge !== null));
  // Replies come in any order. Each group stays together, its shortest window first.
  const present = sortBy(all, [
    ({ pool }) => all.findIndex((gauge) => gauge.pool === pool),
    ({ window }) => (window === "other" ? Infinity : WINDOW_LENGTH[window]),
  ]);
  if (present.length === 0) return unreadable(name);
  return { reading: { gauges: present, plan: null, overage: null, refusal: null, ...more } };
}

export function spendInCents(spent: number, limit: number | null): Overage {
  return { unit: "USD", spent: spent / 100, limit: limit && limit / 100, balance: null };
}

/** Whose token it is, if it is a JWT. Nothing is verified: this only tells accounts apart. */
export function subjectOf(token: string): string | undefined {
  const claims = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  return parseJson(z.object({ sub: z.string() }), claims)?.sub;
}
