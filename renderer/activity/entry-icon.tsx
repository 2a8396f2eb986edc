import {
  Ban,
  Bell,
  CircleAlert,
  CornerUpRight,
  Play,
  Repeat,
  SlidersHorizontal,
  Zap,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ActivityEntry } from "#shared/operations/activity.ts";
import { IconTile } from "../ui/badge.tsx";

const ICONS = { launch: Play, firing: Zap, alert: Bell, move: Repeat, change: SlidersHorizontal };

export function EntryIcon({ entry: { kind, outcome } }: { entry: ActivityEntry }): ReactNode {
  if (outcome === "blocked") return <IconTile icon={Ban} tone="red" />;
  if (outcome === "failed") return <IconTile icon={CircleAlert} tone="red" />;
  if (kind === "launch" && outcome === "changed") {
    return <IconTile icon={CornerUpRight} tone="calm" />;
  }
  return <IconTile icon={ICONS[kind]} tone={kind === "firing" ? "amber" : "neutral"} />;
}
