import "./bar.css";
import { clamp } from "es-toolkit";
import type { CSSProperties, ReactNode } from "react";
import type { Tone } from "./tone.ts";

export interface Mark {
  percent: number;
  title: string;
  /** A tick crosses the bar; a marker points at it from above. */
  kind: "tick" | "marker";
}

interface BarProps {
  label: string;
  /** Null draws an outline, which must not be taken for 0 %. */
  percent: number | null;
  tone?: Tone;
  /** Hatched: the figure is old, or only an estimate. */
  isHatched?: boolean;
  marks?: readonly Mark[];
}

const span = (percent: number): string => `${clamp(percent, 0, 100)}%`;

export function Bar({ label, percent, tone = "calm", isHatched, marks = [] }: BarProps): ReactNode {
  if (percent === null) return <div className="bar" data-empty />;

  return (
    <div
      className="bar"
      data-tone={tone}
      // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- a <meter> cannot hold marks
      role="meter"
      aria-label={label}
      aria-valuenow={Math.floor(clamp(percent, 0, 100))}
    >
      <div className="bar-fill" data-hatched={isHatched || undefined} style={fill(percent)} />
      <Marks marks={marks} />
    </div>
  );
}

export interface Part {
  label: string;
  percent: number;
  tone: Tone;
  isHatched?: boolean;
}

/** One bar in parts. It is a picture: say the figures in words beside it. */
export function SplitBar(props: { parts: readonly Part[]; marks?: readonly Mark[] }): ReactNode {
  return (
    <div className="bar" data-split aria-hidden>
      {props.parts
        .filter(({ percent }) => percent > 0)
        .map(({ label, percent, tone, isHatched }) => (
          <div
            key={label}
            className="bar-fill"
            title={label}
            data-tone={tone}
            data-hatched={isHatched || undefined}
            style={fill(percent)}
          />
        ))}
      <Marks marks={props.marks ?? []} />
    </div>
  );
}

function fill(percent: number): CSSProperties {
  return { width: span(percent), minWidth: percent > 0 ? 3 : 0 };
}

function Marks({ marks }: { marks: readonly Mark[] }): ReactNode {
  return marks.map(({ kind, percent, title }) => (
    <span key={title} className={`bar-${kind}`} title={title} style={{ left: span(percent) }} />
  ));
}
