import type { AccountUsage, GaugeUsage } from "#shared/operations/usage.ts";
import { fullest } from "#shared/quota/gauge.ts";
import type { Tone } from "../ui/tone.ts";

const AMBER_FROM = 75;
const RED_FROM = 95;

export function toneOfPercent(percent: number): Tone {
  if (percent >= RED_FROM) return "red";
  return percent >= AMBER_FROM ? "amber" : "calm";
}

/** A gauge that will run out before its reset is a worry however low it stands. */
export function toneOfGauge({ usedPercent, forecast }: GaugeUsage): Tone {
  const tone = toneOfPercent(usedPercent);
  return tone === "calm" && forecast?.runsOutAt ? "amber" : tone;
}

export function isHealthy({ status, refusal, gauges }: AccountUsage): boolean {
  return status === "ok" && !refusal && gauges.every((gauge) => toneOfGauge(gauge) === "calm");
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
