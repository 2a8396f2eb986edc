import { round, sortBy } from "es-toolkit";
import { z } from "zod";
import type { Overage, Reading } from "#shared/quota/account.ts";
import {
  type Allowance,
  type Gauge,
  lengthOf,
  toldApart,
  withoutLesserTwins,
} from "#shared/quota/gauge.ts";
import { SECOND } from "#shared/time.ts";
import type { Scan } from "./provider.ts";
import { parseJson, unreadable } from "./replies.ts";

/** A number, also as decimal text. Not `z.coerce`, which reads null and "" as 0. */
export const SignedAmount = z.union([
  z.number(),
  z
    .string()
    .trim()
    .regex(/^-?\d{1,20}(\.\d+)?(e[+-]?\d{1,2})?$/i)
    .transform(Number),
]);
export const Amount = SignedAmount.pipe(z.number().nonnegative());

/** For what only describes a reading, such as a plan's name: if it is odd, it is null. */
export function orNull<T>(schema: z.ZodType<T>): z.ZodType<T | null> {
  return schema.nullable().catch(null);
}

/** A list whose odd rows `parseReply` can drop. */
export function rowsOf<T>(row: z.ZodType<T>): z.ZodType<NonNullable<T>[]> {
  return z
    .array(row.nullable())
    .nullish()
    .transform((rows) => (rows ?? []).filter((each) => each != null));
}

const WrittenTime = z
  .string()
  .trim()
  .regex(/\b\d{4}\b/)
  // With no zone it is the server's time, not the user's.
  .transform((text) => Date.parse(/^[\d-]{10}[T ][\d:.]+$/.test(text) ? `${text}Z` : text));

/** Epoch seconds or milliseconds, a date, or a date and time, as epoch milliseconds. Else null. */
export const ResetTime = orNull(
  z
    .union([
      Amount.transform((epoch) => Math.round(epoch < 1e11 ? epoch * SECOND : epoch)),
      WrittenTime,
    ])
    .pipe(z.number().min(1e12).max(1e14)),
);

export const Currency = orNull(
  z
    .string()
    .regex(/^[a-z]{3}$/i)
    .toUpperCase(),
);

/** Cents to dollars and fils to dinars. Yen have no smaller unit. */
export function inWholeUnits(minor: number, currency: string, decimals?: number | null): number {
  const format = new Intl.NumberFormat("en-US", { style: "currency", currency });
  return minor / 10 ** (decimals ?? format.resolvedOptions().maximumFractionDigits ?? 2);
}

export function spendInCents(spent: number | null, limit: number | null): Overage {
  return { unit: "USD", spent: spent && spent / 100, limit: limit && limit / 100, balance: null };
}

/** Without the noise that would keep 0.29 from reaching 29 %. */
export function percentOf(part: number, whole = 1): number {
  return Math.min(round((part / whole) * 100, 6), 100);
}

/** The level of a gauge that counts money, credits or requests. An allowance of nothing is spent. */
export function levelOfAllowance(allowance: Allowance): Pick<Gauge, "usedPercent" | "allowance"> {
  const { used, limit } = allowance;
  return { usedPercent: limit > 0 ? percentOf(used, limit) : 100, allowance };
}

/** A reply that tells of no window, no paid use and no refusal is no reading. */
export function readingOf(
  name: string,
  gauges: readonly (Gauge | null)[],
  { isPartial, ...more }: Pick<Reading, "readAt"> & Partial<Reading>,
): Scan {
  const all = withoutLesserTwins(toldApart(gauges.filter((gauge) => gauge !== null)));
  if (!(all[0] ?? more.unmeasured ?? more.overage ?? more.refusal)) return unreadable(name);

  // Replies come in any order. Each group stays together, its shortest window first.
  const present = sortBy(all, [
    ({ pool }) => all.findIndex((gauge) => gauge.pool === pool),
    (gauge) => lengthOf(gauge) ?? Infinity,
  ]).map((gauge) => ({ ...gauge, usedPercent: Math.min(gauge.usedPercent, 100) }));
  const reading = { gauges: present, plan: null, overage: null, refusal: null, ...more };
  return { reading: isPartial ? { ...reading, isPartial } : reading };
}

/** Whose token it is, if it is a JWT. Nothing is verified: this only tells accounts apart. */
export function subjectOf(token: string): string | undefined {
  const claims = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  return parseJson(z.object({ sub: z.string() }), claims)?.sub;
}
