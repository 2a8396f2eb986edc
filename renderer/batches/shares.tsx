import { sumBy } from "es-toolkit";
import type { ReactNode } from "react";
import { formatCount } from "#shared/admission/words.ts";
import { Dot } from "../ui/badge.tsx";
import { type Part, SplitBar } from "../ui/bar.tsx";

export interface Share extends Omit<Part, "percent"> {
  count: number;
}

interface SharesProps {
  shares: readonly Share[];
  /** What the whole bar stands for, if that is more than the shares. */
  total?: number;
  mark?: { count: number; title: string } | undefined;
}

export function SharesBar({
  shares,
  total = sumBy(shares, ({ count }) => count),
  mark,
}: SharesProps): ReactNode {
  const percentOf = (count: number): number => (count / Math.max(total, 1)) * 100;
  return (
    <SplitBar
      parts={shares.map((share) => ({ ...share, percent: percentOf(share.count) }))}
      marks={mark ? [{ kind: "tick", title: mark.title, percent: percentOf(mark.count) }] : []}
    />
  );
}

export function Legend({ shares }: Pick<SharesProps, "shares">): ReactNode {
  return (
    <ul className="batch-legend">
      {shares.map(({ label, count, tone }) => (
        <li key={label}>
          <Dot tone={tone} />
          {formatCount(count)} {label}
        </li>
      ))}
    </ul>
  );
}
