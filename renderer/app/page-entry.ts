import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";

/** A page of the sidebar, or a section of Settings. */
export interface PageEntry {
  id: string;
  title: string;
  icon: LucideIcon;
  View: ComponentType;
}
