import { type ComponentType, type ReactNode, useEffect } from "react";
import { create } from "zustand";
import { firstAnswers } from "../data/queries.ts";

const toLoadAhead: (() => Promise<void>)[] = [];

/**
 * A component whose code is a file of its own. Unlike `lazy`, it is drawn at once if that file was
 * loaded ahead, and is never held back by React's 300 ms for a fallback.
 */
export function onDemand<Props extends object>(
  importView: () => Promise<{ default: ComponentType<Props> }>,
  { isLoadedAhead = true } = {},
): ComponentType<Props> {
  const useCode = create<{ View?: ComponentType<Props>; error?: Error }>(() => ({}));
  const load = (): Promise<void> =>
    importView().then(
      (code) => useCode.setState({ View: code.default }),
      (error: Error) => useCode.setState({ error }),
    );
  if (isLoadedAhead) toLoadAhead.push(load);

  return function OnDemand(props): ReactNode {
    const { View, error } = useCode();
    useEffect(() => {
      if (!View) void load();
    }, [View]);
    if (error) throw error;
    return View && <View {...props} />;
  };
}

/** One file at a time, in moments when nothing on screen is waiting. */
export async function loadAhead(): Promise<void> {
  // The list grows meanwhile, as a file names files of its own.
  for (const load of toLoadAhead) {
    await firstAnswers();
    await new Promise((idle) => requestIdleCallback(idle));
    await load();
  }
}
