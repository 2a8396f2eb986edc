import { CircleDashed, History, LogOut } from "lucide-react";
import type { ReactNode } from "react";
import type { AccountStatus } from "#shared/quota/reading.ts";
import { Badge } from "../ui/badge.tsx";

const LOOKS = {
  stale: { icon: History, tone: "amber", children: "Stale" },
  "signed-out": { icon: LogOut, tone: "amber", children: "Signed out" },
  "no-reading": { icon: CircleDashed, tone: "neutral", children: "No reading yet" },
} as const;

/** Says nothing of an account that is read as it should be. */
export function StatusBadge({ status }: { status: AccountStatus }): ReactNode {
  return status !== "ok" && <Badge {...LOOKS[status]} />;
}
