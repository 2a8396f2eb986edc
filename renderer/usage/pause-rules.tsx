import { Pause } from "lucide-react";
import type { ReactNode } from "react";
import type { LaunchControls } from "#shared/operations/launches.ts";
import { act } from "../data/act.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/states.tsx";
import { Countdown } from "../ui/time.tsx";

const pause = (minutes: number | null): void => void act("quota_rules_pause", { minutes });

export function PauseRules({ controls: { pausedUntil } }: { controls: LaunchControls }): ReactNode {
  if (pausedUntil) return <RulesPaused until={pausedUntil} />;
  return (
    <Button icon={Pause} onPress={() => pause(60)}>
      Pause rules for an hour
    </Button>
  );
}

export function RulesPaused({ until }: { until: string }): ReactNode {
  return (
    <Callout
      tone="amber"
      action={
        <Button size="small" onPress={() => pause(null)}>
          Resume rules
        </Button>
      }
    >
      Paused for <Countdown to={until} />
    </Callout>
  );
}
