import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { RunSummary } from "#shared/operations/agents.ts";
import { toast } from "../ui/toast.tsx";

export const OVERVIEW = "overview";

interface View {
  projectId: string | null;
  /** The overview, a terminal's id, or what `runTab` makes. */
  tab: string;
  /** Runs that keep their tab after they end, because the user has looked at them. */
  openRuns: number[];
}

/** What the Agents page shows. It outlasts a reload, as the terminals do. */
export const useView = create<View>()(
  persist((): View => ({ projectId: null, tab: OVERVIEW, openRuns: [] }), {
    name: "agents-view",
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export const runTab = (runId: number): string => `run-${runId}`;

export function showTab(tab: string): void {
  useView.setState({ tab });
}

export function showProject(projectId: string): void {
  useView.setState({ projectId, tab: OVERVIEW });
}

export function showRun(runId: number): void {
  useView.setState(({ openRuns }) => ({
    tab: runTab(runId),
    openRuns: [...new Set([...openRuns, runId])],
  }));
}

export function closeRun(runId: number): void {
  useView.setState(({ openRuns }) => ({
    tab: OVERVIEW,
    openRuns: openRuns.filter((id) => id !== runId),
  }));
}

/** A run that started no agent opens no tab. */
export function showStarted(run: RunSummary | undefined): void {
  if (run?.agentsStarted) showRun(run.id);
  else if (run?.message) toast(run.message, { tone: "red" });
}
