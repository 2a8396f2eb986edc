import { Pencil, Play, Users } from "lucide-react";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import type { Team } from "#shared/agents/definitions.ts";
import type { ProjectListing } from "#shared/operations/agents.ts";
import { FormDialog, problemIn } from "../app/form-dialog.tsx";
import { useAction } from "../data/act.ts";
import { IconTile } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Row } from "../ui/card.tsx";
import { TextField } from "../ui/field.tsx";
import { ListSection } from "./list-section.tsx";
import { TeamDialog } from "./team-dialog.tsx";
import { showStarted } from "./view.ts";

/** Each team's last brief. Its run opens another tab, and may be blocked there. */
const useBriefs = create<Record<string, string>>(() => ({}));

export function TeamsSection({ project }: { project: ProjectListing }): ReactNode {
  const [editing, setEditing] = useState<Team | "new">();
  const [briefing, setBriefing] = useState<Team>();
  const nameOf = (id: string): string => project.agents.find((each) => each.id === id)?.name ?? id;

  return (
    <>
      <ListSection
        title="Teams"
        addLabel="New team"
        onAdd={project.agents.length > 0 ? () => setEditing("new") : undefined}
        whenEmpty="A team's agents work on one brief in turn, and each is handed the last one's answer."
      >
        {project.teams.map((team) => (
          <Row
            key={team.id}
            lead={<IconTile icon={Users} />}
            title={team.name}
            detail={team.agentIds.map(nameOf).join(" → ")}
          >
            <Button
              size="small"
              icon={Play}
              aria-label={`Run ${team.name}`}
              onPress={() => setBriefing(team)}
            >
              Run
            </Button>
            <IconButton
              icon={Pencil}
              label={`Edit ${team.name}`}
              onPress={() => setEditing(team)}
            />
          </Row>
        ))}
      </ListSection>
      {editing && (
        <TeamDialog
          project={project}
          team={editing === "new" ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
      {briefing && (
        <BriefDialog
          team={briefing}
          names={briefing.agentIds.map(nameOf)}
          onClose={() => setBriefing(undefined)}
        />
      )}
    </>
  );
}

interface BriefDialogProps {
  team: Team;
  names: string[];
  onClose: () => void;
}

function BriefDialog({ team, names, onClose }: BriefDialogProps): ReactNode {
  const brief = useBriefs((briefs) => briefs[team.id] ?? "");
  const run = useAction("teams_run", brief);
  return (
    <FormDialog
      title={`Run ${team.name}`}
      size="medium"
      submitLabel="Run"
      action={run}
      input={{ id: team.id, brief }}
      shownFields={["brief"]}
      onDone={showStarted}
      onClose={onClose}
    >
      <TextField
        label="Brief"
        rows={8}
        takesFocus
        hint={`For ${names.join(", then ")}.`}
        value={brief}
        onChange={(typed) => useBriefs.setState({ [team.id]: typed })}
        error={problemIn(run, "brief")}
      />
    </FormDialog>
  );
}
