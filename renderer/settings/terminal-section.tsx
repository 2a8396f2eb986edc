import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "../data/use-query.ts";
import { IconTile } from "../ui/badge.tsx";
import { Loaded } from "../ui/states.tsx";
import { Setting, SettingGroup } from "./setting.tsx";
import { ShimsSetting } from "./shims-setting.tsx";

const LEVELS = {
  ok: { icon: CircleCheck, tone: "calm" },
  warning: { icon: TriangleAlert, tone: "amber" },
  problem: { icon: CircleAlert, tone: "red" },
} as const;

export function TerminalSection(): ReactNode {
  return (
    <>
      <SettingGroup
        title="Shims"
        detail="They hold with the app closed. A launch by its full path, as from an IDE, bypasses them."
      >
        <ShimsSetting />
      </SettingGroup>
      <SettingGroup title="Set-up check">
        <Loaded query={useQuery("doctor", {})}>
          {({ checks }) =>
            checks.map(({ level, subject, message }) => (
              <Setting
                key={subject + message}
                title={subject}
                detail={message}
                keywords="doctor"
                lead={<IconTile {...LEVELS[level]} />}
              />
            ))
          }
        </Loaded>
      </SettingGroup>
    </>
  );
}
