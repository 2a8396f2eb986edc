import { Check, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import type { ShimsStatus } from "#shared/operations/setup.ts";
import { act } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { Badge, IconTile } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { CopyLine } from "../ui/copy-line.tsx";
import { Loaded } from "../ui/states.tsx";
import { Setting } from "./setting.tsx";

const TITLE = "Apply rules in my own terminal";

export function ShimsSetting(): ReactNode {
  return <Loaded query={useQuery("shims_status", {})}>{(shims) => <Shims {...shims} />}</Loaded>;
}

function Shims(shims: ShimsStatus): ReactNode {
  const isInstalled = shims.commands.length > 0;
  const isReached = shims.onPath || shims.inShellFile;

  return (
    <Setting
      title={TITLE}
      keywords="shims shell path cron tmux install"
      lead={<IconTile icon={SquareTerminal} />}
      detail={explain(shims)}
      badge={
        isInstalled &&
        isReached && (
          <Badge tone="calm" icon={Check}>
            On
          </Badge>
        )
      }
      below={isInstalled && !isReached && <CopyLine text={shims.pathLine} />}
    >
      {isInstalled ? (
        <Button size="small" onPress={() => void act("shims_uninstall", {})}>
          Remove shims
        </Button>
      ) : (
        <Button
          size="small"
          variant="primary"
          aria-label={`Turn on: ${TITLE}`}
          onPress={() => void act("shims_install", { editShellFile: shims.shellFile !== null })}
        >
          Turn on
        </Button>
      )}
    </Setting>
  );
}

function explain({ commands, onPath, inShellFile, shellFile }: ShimsStatus): string {
  if (commands.length === 0) {
    const edit = shellFile ? ` Adds one PATH line to ${shellFile}.` : "";
    return `Your usual commands pass through the rules first.${edit}`;
  }
  if (!onPath && !inShellFile) return "One step is left: add this to your shell's start-up file.";

  const list = new Intl.ListFormat("en").format(commands);
  return `In each new terminal, the rules apply to ${list}.`;
}
