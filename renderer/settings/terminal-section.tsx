import { Bug, CircleAlert, CircleCheck, Info, Stethoscope, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Check } from "#shared/operations/setup.ts";
import { useAction } from "../data/act.ts";
import { IconTile } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/states.tsx";
import { BugReportButton } from "../usage/bug-report.tsx";
import { Setting, SettingGroup } from "./setting.tsx";
import { ShimsSetting } from "./shims-setting.tsx";

const LEVELS = {
  ok: { icon: CircleCheck, tone: "calm" },
  note: { icon: Info },
  warning: { icon: TriangleAlert, tone: "amber" },
  problem: { icon: CircleAlert, tone: "red" },
} as const;

export function TerminalSection(): ReactNode {
  const [checks, setChecks] = useState<Check[]>([]);
  // Not a query: it starts the CLIs, which is too much to repeat at every change.
  const doctor = useAction("doctor");

  return (
    <>
      <SettingGroup
        title="Shims"
        detail="They hold with the app closed. An IDE that uses a full path bypasses them."
      >
        <ShimsSetting onChange={() => setChecks([])} />
      </SettingGroup>
      <SettingGroup title="Troubleshooting">
        <Setting
          title="Report a wrong or missing gauge"
          detail="Saves the providers' replies, without tokens, names or addresses. Nothing is sent."
          lead={<IconTile icon={Bug} />}
        >
          <BugReportButton />
        </Setting>
        <Setting
          title="Check my set-up"
          detail="Looks at the store, the CLIs and their versions, the sign-ins and the shims."
          keywords="doctor"
          lead={<IconTile icon={Stethoscope} />}
          below={doctor.error && <Callout tone="red">{doctor.error.message}</Callout>}
        >
          <Button
            size="small"
            isPending={doctor.isPending}
            onPress={() => void doctor.run({}).then((report) => setChecks(report?.checks ?? []))}
          >
            Check
          </Button>
        </Setting>
        {checks.map(({ level, subject, message, accountToReport }) => (
          <Setting
            key={subject + message}
            title={subject}
            detail={message}
            keywords="doctor"
            lead={<IconTile {...LEVELS[level]} />}
          >
            {accountToReport && <BugReportButton accountId={accountToReport} />}
          </Setting>
        ))}
      </SettingGroup>
    </>
  );
}
