import { Check, SquareTerminal } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { messageOf } from "#shared/operations/errors.ts";
import type { Obstacle, ShimsStatus } from "#shared/operations/setup.ts";
import { act, useAction } from "../data/act.ts";
import { call } from "../data/transport.ts";
import { afterFirstScreen } from "../data/use-first-screen.ts";
import { useQuery } from "../data/use-query.ts";
import { Badge, IconTile } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { CopyLine } from "../ui/copy-line.tsx";
import { Callout, Loaded } from "../ui/states.tsx";
import { Setting } from "./setting.tsx";

const TITLE = "Apply rules in my own terminal";

interface Props {
  onChange?: () => void;
}

export function ShimsSetting(props: Props): ReactNode {
  return (
    <Loaded query={useQuery("shims_status", {})}>
      {(shims) => <Shims {...props} shims={shims} />}
    </Loaded>
  );
}

function Shims({ shims, onChange }: Props & { shims: ShimsStatus }): ReactNode {
  const isInstalled = shims.commands.length > 0;
  const install = useAction("shims_install");
  const obstacles = useObstacles(isInstalled && !install.isPending);
  const turnOn = (): void => void install.run({ editShellFile: true }).then(onChange);

  return (
    <Setting
      title={TITLE}
      keywords="shims shell path cron tmux install"
      lead={<IconTile icon={SquareTerminal} />}
      detail={explain(shims, obstacles)}
      badge={
        obstacles?.length === 0 && (
          <Badge tone="calm" icon={Check}>
            On
          </Badge>
        )
      }
      below={
        install.error ? (
          <Callout tone="red">{install.error.message}</Callout>
        ) : (
          obstacles?.[0] && <FirstObstacle {...obstacles[0]} shims={shims} onFix={turnOn} />
        )
      }
    >
      {isInstalled && !install.isPending ? (
        <Button size="small" onPress={() => void act("shims_uninstall", {}).then(onChange)}>
          Remove shims
        </Button>
      ) : (
        <Button
          size="small"
          variant="primary"
          aria-label={`Turn on: ${TITLE}`}
          isPending={install.isPending}
          onPress={turnOn}
        >
          Turn on
        </Button>
      )}
    </Setting>
  );
}

function FirstObstacle({
  kind,
  message,
  shims,
  onFix,
}: Obstacle & { shims: ShimsStatus; onFix: () => void }): ReactNode {
  if (shims.startUpLine === null && !shims.editsUserPath) return <CopyLine text={shims.pathLine} />;
  const fix = kind === "start-up-file" && (
    <Button size="small" onPress={onFix}>
      Fix it
    </Button>
  );
  return (
    <Callout tone="amber" action={fix}>
      {message.replaceAll("`", "")}
    </Callout>
  );
}

/**
 * Undefined until the shell has answered. Not a query: it starts shells, which is too much to
 * repeat at every change. It asks again when the user comes back from editing a file.
 */
export function useObstacles(isWanted: boolean): Obstacle[] | undefined {
  const [obstacles, setObstacles] = useState<Obstacle[]>();
  useEffect(() => {
    if (!isWanted) return undefined;
    let isCurrent = true;
    const ask = (): void =>
      void call("shims_check", {})
        .then(
          (report) => report.obstacles,
          (error: unknown): Obstacle[] => [{ kind: "no-answer", message: messageOf(error) }],
        )
        .then((found) => isCurrent && setObstacles(found));
    const callOff = afterFirstScreen(ask);
    addEventListener("focus", ask);
    return () => {
      isCurrent = false;
      callOff();
      removeEventListener("focus", ask);
      setObstacles(undefined);
    };
  }, [isWanted]);
  return obstacles;
}

function explain(
  { commands, shellFiles, startUpLine, editsUserPath }: ShimsStatus,
  obstacles?: Obstacle[],
): string {
  const list = (items: string[]): string => new Intl.ListFormat("en").format(items);
  if (commands.length === 0) {
    const edit = shellFiles.length > 0 ? ` Adds one line to ${list(shellFiles)}.` : "";
    return `Your usual commands pass through the rules first.${editsUserPath ? " Adds one folder to your PATH." : edit}`;
  }
  if (!obstacles) return "Asking your shell…";
  if (obstacles.length === 0) return `In each new terminal, the rules apply to ${list(commands)}.`;
  return startUpLine === null && !editsUserPath
    ? "One step is left: put the shims first on PATH."
    : "The shims are installed, but your commands may not reach them.";
}
