import { isEqual } from "es-toolkit";
import { create } from "zustand";
import type { Rule } from "#shared/rules/rule.ts";
import type { Draft } from "#shared/rules/templates.ts";
import { call } from "../data/transport.ts";

export type Overlay =
  | { kind: "usage"; provider?: string }
  /** With something to edit, it opens on the editor. */
  | { kind: "rules"; edit?: Rule | Draft | "blank" };

interface Navigation {
  /** Null until the user picks one. */
  page: string | null;
  /** A place inside the page, such as a section of Settings. */
  section: string | null;
  overlay: Overlay | null;
  /** Counts the moves, so that a second visit to the same place starts afresh. */
  visit: number;
}

export const useNavigation = create<Navigation>(() => ({
  page: null,
  section: null,
  overlay: null,
  visit: 0,
}));

type Guard = (proceed: () => void) => void;

let guard: Guard | null = null;

/** Until the returned function is called, every move waits for `ask`, and quitting asks too. */
export function guardNavigation(ask: Guard): () => void {
  setGuard(ask);
  return () => {
    if (guard === ask) setGuard(null);
  };
}

function setGuard(next: Guard | null): void {
  guard = next;
  void call("desktop_unsaved_set", { isUnsaved: next !== null });
}

function move(to: Partial<Navigation>): void {
  const proceed = (): void => useNavigation.setState(({ visit }) => ({ ...to, visit: visit + 1 }));
  if (guard) guard(proceed);
  else proceed();
}

export function showPage(page: string, section: string | null = null): void {
  move({ page, section, overlay: null });
}

export function showOverlay(overlay: Overlay): void {
  move({ overlay });
}

/** For the footer, whose buttons stay in reach: a second press puts away what the first opened. */
export function toggleOverlay(overlay: Overlay): void {
  move({ overlay: isEqual(overlay, useNavigation.getState().overlay) ? null : overlay });
}

export function closeOverlay(): void {
  move({ overlay: null });
}
