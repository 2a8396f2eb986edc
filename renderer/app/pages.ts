import { Activity, Bot, Layers, LayoutDashboard, Settings } from "lucide-react";
import { onDemand } from "./on-demand.tsx";
import type { PageEntry } from "./page-entry.ts";

/** The sidebar, top to bottom. The window opens on the first. */
export const PAGES: readonly PageEntry[] = [
  {
    id: "overview",
    title: "Overview",
    icon: LayoutDashboard,
    View: onDemand(() => import("../overview/overview-page.tsx")),
  },
  {
    id: "agents",
    title: "Agents",
    icon: Bot,
    View: onDemand(() => import("../agents/agents-page.tsx")),
  },
  {
    id: "batches",
    title: "Batches",
    icon: Layers,
    View: onDemand(() => import("../batches/batches-page.tsx")),
  },
  {
    id: "activity",
    title: "Activity",
    icon: Activity,
    View: onDemand(() => import("../activity/activity-page.tsx")),
  },
  {
    id: "settings",
    title: "Settings",
    icon: Settings,
    View: onDemand(() => import("../settings/settings-page.tsx")),
  },
];
