import type { ReactNode } from "react";
import type { RunStatus } from "#shared/agents/vocabulary.ts";
import { STATUS_LABELS } from "#shared/agents/words.ts";
import { Badge, Dot } from "../ui/badge.tsx";
import type { Tone } from "../ui/tone.ts";

export const STATUS_TONES: Record<RunStatus, Tone> = {
  running: "calm",
  waiting: "amber",
  done: "calm",
  stopped: "neutral",
  failed: "red",
  blocked: "red",
};

export function RunBadge({ status }: { status: RunStatus }): ReactNode {
  return <Badge tone={STATUS_TONES[status]}>{STATUS_LABELS[status]}</Badge>;
}

export function RunDot({ status }: { status: RunStatus }): ReactNode {
  // With no word beside it, a calm dot has to mean that it is at work.
  const tone = status === "done" ? "neutral" : STATUS_TONES[status];
  return <Dot tone={tone} label={STATUS_LABELS[status]} />;
}
