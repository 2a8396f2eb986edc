import "./chart.css";
import { clamp, minBy } from "es-toolkit";
import { type PointerEvent, type ReactNode, useState } from "react";
import { formatPercent } from "#shared/quota/words.ts";
import { formatInstant } from "#shared/time.ts";
import type { Tone } from "./tone.ts";

export interface ChartPoint {
  at: number;
  /** Null is a gap in the line. */
  percent: number | null;
}

type Known = { at: number; percent: number };

interface ChartProps {
  /** Says in words what the chart shows. */
  label: string;
  from: number;
  to: number;
  points: readonly ChartPoint[];
  /** A dashed line on from the last point. */
  projection?: readonly Known[];
  thresholds?: readonly number[];
  /** Stretches of time to shade. */
  spans?: readonly { from: number; to: number }[];
  /** Spread evenly under the chart, from its start to its end. */
  captions: readonly string[];
  tone?: Tone;
  height?: number;
}

/** Thresholds closer than this many points would print their labels over each other. */
const LABELS_APART = 14;

/** A percent over time. */
export function Chart(props: ChartProps): ReactNode {
  const { label, from, to, points, projection, thresholds = [], spans = [], captions } = props;
  const [pointed, setPointed] = useState<Known>();
  const x = (at: number): number => clamp(((at - from) / (to - from)) * 100, 0, 100);
  const y = (percent: number): number => 100 - clamp(percent, 0, 100);
  const path = (run: readonly Known[]): string =>
    run.map(({ at, percent }) => `${x(at).toFixed(2)},${y(percent).toFixed(2)}`).join(" ");
  const runs = unbrokenRuns(points);
  const dot = pointed ?? runs.at(-1)?.at(-1);

  function point({ currentTarget, clientX }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    const instant = from + ((clientX - left) / width) * (to - from);
    setPointed(minBy(runs.flat(), ({ at }) => Math.abs(at - instant)));
  }

  return (
    // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- it is drawn, not loaded
    <div className="chart" data-tone={props.tone ?? "calm"} role="img" aria-label={label}>
      <div
        className="chart-plot"
        style={{ height: props.height ?? 84 }}
        onPointerMove={point}
        onPointerLeave={() => setPointed(undefined)}
      >
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          {runs.map((run) => (
            <polygon
              key={run[0].at}
              className="chart-area"
              points={`${x(run[0].at)},100 ${path(run)} ${x((run.at(-1) ?? run[0]).at)},100`}
            />
          ))}
          {spans.map((span) => (
            <rect
              key={span.from}
              className="chart-span"
              x={x(span.from)}
              width={Math.max(x(span.to) - x(span.from), 0.25)}
              height={100}
            />
          ))}
          {runs.map((run) => (
            <polyline key={run[0].at} className="chart-line" points={path(run)} />
          ))}
          {projection && <polyline className="chart-line" data-dashed points={path(projection)} />}
        </svg>
        {[...new Set(thresholds)]
          .toSorted((a, b) => a - b)
          .map((percent, index, sorted) => (
            <span key={percent} className="chart-threshold" style={{ top: `${y(percent)}%` }}>
              {percent - (sorted[index - 1] ?? -Infinity) >= LABELS_APART && (
                <span>{percent}%</span>
              )}
            </span>
          ))}
        {dot && (
          <span
            className="chart-dot"
            style={{ left: `${x(dot.at)}%`, top: `${y(dot.percent)}%` }}
          />
        )}
        {pointed && (
          <span
            className="chart-readout"
            style={{ left: `${x(pointed.at)}%`, translate: `-${x(pointed.at)}%` }}
          >
            <strong>{formatPercent(pointed.percent)}</strong> {formatInstant(pointed.at)}
          </span>
        )}
      </div>
      <div className="chart-captions">
        {captions.map((caption) => (
          <span key={caption}>{caption}</span>
        ))}
      </div>
    </div>
  );
}

function unbrokenRuns(points: readonly ChartPoint[]): [Known, ...Known[]][] {
  const runs: [Known, ...Known[]][] = [];
  let isBroken = true;
  for (const { at, percent } of points) {
    if (percent !== null && isBroken) runs.push([{ at, percent }]);
    else if (percent !== null) runs.at(-1)?.push({ at, percent });
    isBroken = percent === null;
  }
  return runs;
}
