import { startTransition, useEffect, useState } from "react";
import { firstAnswers } from "./queries.ts";

/** The start of a long list, and all of it once that start is on screen. */
export function useFirstScreen<Item>(items: readonly Item[], count: number): readonly Item[] {
  const [isWhole, setWhole] = useState(false);
  useEffect(() => {
    const showAll = (): void => startTransition(() => setWhole(true));
    // A task that a frame's callback sets runs after that frame is painted.
    void firstAnswers().then(() => requestAnimationFrame(() => setTimeout(showAll)));
  }, []);
  return isWhole ? items : items.slice(0, count);
}
