import { isEqual } from "es-toolkit";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Rule } from "#shared/rules/rule.ts";
import type { Draft } from "#shared/rules/templates.ts";

export interface Edit {
  start: Rule | Draft;
  draft: Rule;
}

/** The edit in progress. It outlives the page, which a phone may discard at any moment. */
export const useKeptEdit = create<{ edit: Edit | null }>()(
  persist((): { edit: Edit | null } => ({ edit: null }), { name: "edit" }),
);

export function beginEdit(start: Rule | Draft): void {
  // A new rule gets its id here, so that saving again after a lost reply makes no second rule.
  const draft = { id: crypto.randomUUID().slice(0, 8), ...start };
  useKeptEdit.setState({ edit: { start, draft } });
}

export function keepDraft(changed: Draft): void {
  useKeptEdit.setState(({ edit }) => ({
    edit: edit && { ...edit, draft: { ...changed, id: edit.draft.id } },
  }));
}

export function endEdit(): void {
  useKeptEdit.setState({ edit: null });
}

export function hasChanges({ start, draft }: Edit): boolean {
  return !isEqual({ id: draft.id, ...start }, draft);
}
