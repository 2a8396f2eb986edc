import { RotateCw, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { TerminalListing } from "#shared/operations/agents.ts";
import { act } from "../data/act.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { TerminalView } from "../ui/terminal.tsx";
import { startAgent } from "./agents-section.tsx";
import { linkTerminal } from "./link-terminal.ts";
import { MoveButtons } from "./move-buttons.tsx";
import { PlacementLine } from "./placement-line.tsx";

export default function TerminalPane({ terminal }: { terminal: TerminalListing }): ReactNode {
  const { id, agentId, pid, title, folder, placement, state } = terminal;
  const [isAsking, setAsking] = useState(false);
  const close = (): Promise<unknown> => act("terminals_close", { id });

  async function startAgain(): Promise<void> {
    if (await startAgent(agentId)) await close();
  }

  return (
    <div className="agent-pane">
      <div className="row agent-pane-head">
        {state === "blocked" && <Badge tone="red">Blocked</Badge>}
        {state === "ended" && <Badge>Ended</Badge>}
        {placement && <PlacementLine placement={placement} />}
        <span className="hint truncate grow" title={folder}>
          {folder}
        </span>
        {state === "running" && <MoveButtons pid={pid} />}
        {state !== "running" && (
          <Button size="small" icon={RotateCw} onPress={() => void startAgain()}>
            Start again
          </Button>
        )}
        <IconButton
          icon={X}
          label="Close the terminal"
          onPress={() => (state === "running" ? setAsking(true) : void close())}
        />
      </div>
      <TerminalView attach={(view) => linkTerminal(view, id)} />
      {isAsking && state === "running" && (
        <Confirm
          title={`End ${title}?`}
          confirmLabel="End it"
          onConfirm={() => {
            setAsking(false);
            void close();
          }}
          onCancel={() => setAsking(false)}
        >
          It is still running. Its CLI keeps the conversation, so you can resume it later.
        </Confirm>
      )}
    </div>
  );
}
