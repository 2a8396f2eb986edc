import { CornerUpRight, Pin } from "lucide-react";
import type { ReactNode } from "react";
import { placementReason } from "#shared/agents/words.ts";
import type { Placement } from "#shared/operations/agents.ts";
import { Badge } from "../ui/badge.tsx";

/** The account and model that an agent really runs on, and what put it there. */
export function PlacementLine({ placement }: { placement: Placement }): ReactNode {
  const { text, pinned } = placement;
  const reason = placementReason(placement);
  return (
    <span className="row placement">
      <span className="soft truncate">{text}</span>
      {reason && (
        <Badge tone={pinned ? "neutral" : "amber"} icon={pinned ? Pin : CornerUpRight}>
          <span className="truncate">{reason}</span>
        </Badge>
      )}
    </span>
  );
}
