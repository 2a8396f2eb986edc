import { type ReactNode, useEffect } from "react";
import { formatDuration, formatInstant, MINUTE, SECOND } from "#shared/time.ts";
import { readAll } from "../data/queries.ts";
import { useNow } from "../data/use-now.ts";

/** "just now", "12 min ago". */
export function Ago({ at }: { at: string }): ReactNode {
  const age = useNow() - Date.parse(at);
  return <Time at={at}>{age < MINUTE ? "just now" : `${formatDuration(age)} ago`}</Time>;
}

/** "1 h 20". Nothing is written when time runs out, so it has the screen read again then. */
export function Countdown({ to }: { to: string }): ReactNode {
  const end = Date.parse(to);
  const isClose = end - useNow() < 2 * MINUTE;
  const left = end - useNow(isClose ? SECOND : MINUTE / 4);
  const isOver = left < 0;

  useEffect(() => {
    if (isOver) void readAll();
  }, [isOver]);
  return <Time at={to}>{formatDuration(left)}</Time>;
}

function Time({ at, children }: { at: string; children: ReactNode }): ReactNode {
  return (
    <time dateTime={at} title={formatInstant(Date.parse(at))}>
      {children}
    </time>
  );
}
