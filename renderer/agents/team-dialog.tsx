import { ArrowUp, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Team } from "#shared/agents/definitions.ts";
import { MAX_TEAM_SIZE } from "#shared/agents/vocabulary.ts";
import type { ProjectListing } from "#shared/operations/agents.ts";
import { FormDialog, problemIn } from "../app/form-dialog.tsx";
import { useAction } from "../data/act.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { TextField } from "../ui/field.tsx";
import { Select } from "../ui/select.tsx";

interface TeamDialogProps {
  project: ProjectListing;
  team: Team | undefined;
  onClose: () => void;
}

export function TeamDialog({ project, team, onClose }: TeamDialogProps): ReactNode {
  const everyone = project.agents.map(({ id }) => id);
  const [name, setName] = useState(team?.name ?? "");
  const [agentIds, setAgentIds] = useState(team?.agentIds ?? everyone.slice(0, 2));
  const save = useAction("teams_save", [name, agentIds]);
  const options = project.agents.map((agent) => ({ value: agent.id, label: agent.name }));
  const next = everyone.find((id) => !agentIds.includes(id)) ?? everyone[0] ?? "";

  return (
    <FormDialog
      title={team ? "Edit team" : "New team"}
      action={save}
      input={{ id: team?.id, projectId: project.id, name, agentIds }}
      shownFields={["name"]}
      removal={team && { kind: "team", item: team, consequence: "Its agents stay." }}
      onClose={onClose}
    >
      <TextField
        label="Name"
        placeholder="Fix and review"
        takesFocus
        maxLength={80}
        value={name}
        onChange={setName}
        error={problemIn(save, "name")}
      />
      <fieldset className="team-order">
        <legend className="field-label">Agents, in order</legend>
        {agentIds.map((id, index) => (
          // oxlint-disable-next-line react/no-array-index-key -- an agent may take several turns
          <div className="row" key={index}>
            <span className="hint team-turn">{index + 1}</span>
            <div className="grow">
              <Select
                label={`Agent ${index + 1}`}
                hideLabel
                options={options}
                value={id}
                onChange={(chosen) => setAgentIds(agentIds.with(index, chosen))}
              />
            </div>
            <IconButton
              icon={ArrowUp}
              label={`Move agent ${index + 1} up`}
              isDisabled={index === 0}
              onPress={() => setAgentIds(agentIds.toSpliced(index, 1).toSpliced(index - 1, 0, id))}
            />
            <IconButton
              icon={X}
              label={`Take out agent ${index + 1}`}
              isDisabled={agentIds.length === 1}
              onPress={() => setAgentIds(agentIds.toSpliced(index, 1))}
            />
          </div>
        ))}
        <div>
          <Button
            size="small"
            variant="ghost"
            icon={Plus}
            isDisabled={agentIds.length >= MAX_TEAM_SIZE}
            onPress={() => setAgentIds([...agentIds, next])}
          >
            Add an agent
          </Button>
        </div>
      </fieldset>
    </FormDialog>
  );
}
