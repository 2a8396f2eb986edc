import { startTransition, useEffect, useState } from "react";
import { firstAnswers } from "./queries.ts";

/** Puts off work that would delay a page's opening. Returns the function that calls it off. */
export function afterFirstScreen(work: () => void): () => void {
  let isWanted = true;
  // A task that a frame's callback sets runs after that frame is painted.
  void firstAnswers().then(() => requestAnimationFrame(() => setTimeout(() => isWanted && work())));
  return () => void (isWanted = false);
}

export function useHasOpened(): boolean {
  const [hasOpened, setOpened] = useState(false);
  useEffect(() => afterFirstScreen(() => startTransition(() => setOpened(true))), []);
  return hasOpened;
}

/** The start of a long list, and all of it once that start is on screen. */
export function useFirstScreen<Item>(items: readonly Item[], count: number): readonly Item[] {
  return useHasOpened() ? items : items.slice(0, count);
}
