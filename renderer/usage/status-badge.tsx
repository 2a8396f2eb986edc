import { Ban, CircleDashed, History, LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { capitalise, statusWords } from "#shared/quota/words.ts";
import { Badge } from "../ui/badge.tsx";

const LOOKS = {
  stale: { icon: History, tone: "amber" },
  "signed-out": { icon: LogOut, tone: "amber" },
  "no-reading": { icon: CircleDashed, tone: "neutral" },
  refusing: { icon: Ban, tone: "red" },
} as const;

/** Says nothing of an account that is read as it should be. */
export function StatusBadge({
  account,
}: {
  account: Parameters<typeof statusWords>[0];
}): ReactNode {
  const { status, refusal } = account;
  return (
    status !== "ok" && (
      <Badge {...LOOKS[status === "no-reading" && refusal ? "refusing" : status]}>
        {capitalise(statusWords(account))}
      </Badge>
    )
  );
}
