import { useEffect, useState } from "react";
import { SECOND } from "#shared/time.ts";

/** The time, for countdowns and ages. It stands still while the page is hidden. */
export function useNow(everyMs: number = 10 * SECOND): number {
  const [now, setNow] = useState(Date.now);

  useEffect(() => {
    const tick = (): void => {
      if (!document.hidden) setNow(Date.now());
    };
    const timer = setInterval(tick, everyMs);
    document.addEventListener("visibilitychange", tick);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", tick);
    };
  }, [everyMs]);
  return now;
}
