import { type Gauge, isSameGauge } from "./gauge.ts";
import { FRESH_FOR } from "./reading.ts";

/** A run of equal readings of one account. */
export interface Stretch {
  firstAt: number;
  lastAt: number;
  gauges: Gauge[];
}

export interface Sample {
  at: number;
  /** Null where there was no reading. */
  usedPercent: number | null;
}

/** One gauge over time, with a gap wherever it went unread. */
export function samplesOf(
  stretches: readonly Stretch[],
  wanted: Pick<Gauge, "window" | "pool">,
  since: number,
): Sample[] {
  return stretches
    .flatMap(({ firstAt, lastAt, gauges }, index): Sample[] => {
      const usedPercent = gauges.find((gauge) => isSameGauge(gauge, wanted))?.usedPercent ?? null;
      const instants = [...new Set([Math.min(Math.max(firstAt, since), lastAt), lastAt])];
      const isGapNext = (stretches[index + 1]?.firstAt ?? lastAt) - lastAt > FRESH_FOR;
      const gap = isGapNext ? [{ at: lastAt + FRESH_FOR, usedPercent: null }] : [];
      return [...instants.map((at) => ({ at, usedPercent })), ...gap];
    })
    .filter(({ at }) => at >= since);
}

/** About `most` samples for a chart. Each slice of time keeps its peak and its last value. */
export function thinned(samples: readonly Sample[], most: number): Sample[] {
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last || samples.length <= most) return [...samples];

  const width = ((last.at - first.at) * 2) / most;
  const slices: Sample[][] = [];
  for (const sample of samples)
    (slices[Math.floor((sample.at - first.at) / width) || 0] ??= []).push(sample);

  return slices.flatMap((slice) => {
    const peak = slice.reduce((a, b) => ((b.usedPercent ?? -1) > (a.usedPercent ?? -1) ? b : a));
    return slice.filter((sample) => sample === peak || sample === slice.at(-1));
  });
}
