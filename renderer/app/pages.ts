import { Activity, Settings } from "lucide-react";
import { lazy } from "react";
import type { PageEntry } from "./page-entry.ts";

/** The sidebar, top to bottom. The window opens on the first. */
export const PAGES: readonly PageEntry[] = [
  {
    id: "activity",
    title: "Activity",
    icon: Activity,
    View: lazy(() => import("../activity/activity-page.tsx")),
  },
  {
    id: "settings",
    title: "Settings",
    icon: Settings,
    View: lazy(() => import("../settings/settings-page.tsx")),
  },
];
