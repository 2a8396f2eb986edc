import type { ReactNode } from "react";
import { BUG_REPORT_FILE } from "#shared/quota/bug-report.ts";
import { act } from "../data/act.ts";
import { Button } from "../ui/button.tsx";
import { choosePath } from "../ui/choose-path.tsx";
import { toast } from "../ui/toast.tsx";

/** For one account, or for all. */
export function bugReportAction(accountId?: string): { label: string; run: () => void } {
  return { label: "Save bug report…", run: () => void save(accountId) };
}

export function BugReportButton({ accountId }: { accountId?: string }): ReactNode {
  const { label, run } = bugReportAction(accountId);
  return (
    <Button size="small" onPress={run}>
      {label}
    </Button>
  );
}

async function save(accountId: string | undefined): Promise<void> {
  const path = await choosePath({
    kind: "save",
    title: "Save a bug report",
    defaultPath: BUG_REPORT_FILE,
  });
  if (!path || !(await act("bug_report_save", { file: path, accountId }))) return;

  toast("Saved without tokens, names or addresses. Nothing was sent.", {
    action: { label: "Show file", run: () => void act("desktop_show_file", { path }) },
  });
}
