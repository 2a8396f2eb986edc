import { Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { LaunchControls } from "#shared/operations/launches.ts";
import { act } from "../data/act.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/states.tsx";
import { Countdown } from "../ui/time.tsx";

export function PauseRules({ controls: { pausedUntil } }: { controls: LaunchControls }): ReactNode {
  return (
    <>
      {pausedUntil && (
        <Callout tone="amber">
          Rules are paused for <Countdown to={pausedUntil} />.
        </Callout>
      )}
      <Button
        icon={pausedUntil ? Play : Pause}
        onPress={() => void act("quota_rules_pause", { minutes: pausedUntil ? null : 60 })}
      >
        {pausedUntil ? "Resume rules" : "Pause rules for an hour"}
      </Button>
    </>
  );
}
