import type { AccountUsage, GaugeUsage } from "#shared/operations/usage.ts";
import { fullest } from "#shared/quota/gauge.ts";
import { levelOf, RED_FROM } from "#shared/quota/levels.ts";
import type { Tone } from "../ui/tone.ts";

export const toneOfPercent: (usedPercent: number) => Tone = levelOf;

/** A gauge that will run out before its reset is a worry however low it stands. */
export function toneOfGauge({ usedPercent, forecast }: GaugeUsage): Tone {
  const tone = levelOf(usedPercent);
  return tone === "calm" && forecast?.runsOutAt ? "amber" : tone;
}

export function isHealthy({ status, refusal, isPartial, gauges }: AccountUsage): boolean {
  return (
    status === "ok" &&
    !refusal &&
    !isPartial &&
    gauges.every((gauge) => toneOfGauge(gauge) === "calm")
  );
}

/** Whether work that is sent there can start. One that cannot be read gets the benefit of the doubt. */
export function hasRoom({ status, refusal, mayBill, gauges }: AccountUsage): boolean {
  const isFull = gauges.some(({ pool, usedPercent }) => pool === null && usedPercent >= RED_FROM);
  return status !== "signed-out" && !refusal && !mayBill && !isFull;
}

export function fullestOf(
  accounts: readonly AccountUsage[],
): (GaugeUsage & { account: AccountUsage }) | undefined {
  return fullest(
    accounts.flatMap((account) => account.gauges.map((gauge) => ({ ...gauge, account }))),
  );
}

/** Leaves out a model group that has never been used, unless that leaves nothing. */
export function gaugesInUse({ gauges }: AccountUsage): GaugeUsage[] {
  const inUse = gauges.filter(
    ({ pool }) => pool === null || gauges.some((other) => other.pool === pool && hasStarted(other)),
  );
  return inUse.length > 0 ? inUse : gauges;
}

/** Until its first use a window has no reset, and its 0 % says nothing. */
export function hasStarted({ usedPercent, resetsAt }: GaugeUsage): boolean {
  return usedPercent > 0 || resetsAt !== null;
}
