import { type ReactNode, useState } from "react";
import { TRIGGER_DEFAULTS } from "#shared/agents/defaults.ts";
import type { Assignee, Trigger } from "#shared/agents/definitions.ts";
import type { ProjectListing } from "#shared/operations/agents.ts";
import { FormDialog, problemIn } from "../app/form-dialog.tsx";
import { useAction } from "../data/act.ts";
import { NumberField, TextField } from "../ui/field.tsx";
import { Select } from "../ui/select.tsx";
import { Checkbox } from "../ui/toggles.tsx";
import { ScheduleFields } from "./schedule-fields.tsx";

type Draft = Omit<Trigger, "id">;

interface TriggerDialogProps {
  project: ProjectListing;
  trigger: Trigger | undefined;
  onSaved: (trigger: Trigger) => void;
  onClose: () => void;
}

export function TriggerDialog(props: TriggerDialogProps): ReactNode {
  const { project, trigger, onSaved, onClose } = props;
  const [draft, setDraft] = useState<Draft>(trigger ?? blankTrigger(project));
  const change = (part: Partial<Draft>): void => setDraft({ ...draft, ...part });
  const save = useAction("triggers_save", draft);

  return (
    <FormDialog
      title={trigger ? "Edit trigger" : "New trigger"}
      size="medium"
      action={save}
      input={draft}
      shownFields={["name", "brief", "schedule"]}
      removal={
        trigger && {
          kind: "trigger",
          item: trigger,
          consequence: "Its runs go with it, and one that is at work is stopped.",
        }
      }
      onDone={onSaved}
      onClose={onClose}
    >
      <div className="columns">
        <TextField
          label="Name"
          placeholder="Nightly review"
          takesFocus
          maxLength={80}
          value={draft.name}
          onChange={(name) => change({ name })}
          error={problemIn(save, "name")}
        />
        <AssigneeSelect
          project={project}
          value={draft.assignee}
          onChange={(assignee) => change({ assignee })}
        />
      </div>
      <TextField
        label="Brief"
        rows={4}
        placeholder="Review the last day's commits, and list what needs a second look."
        value={draft.brief}
        onChange={(brief) => change({ brief })}
        error={problemIn(save, "brief")}
      />
      <div className="columns trigger-options">
        <fieldset className="stack">
          <legend className="field-label">Starts by hand, by a rule, and</legend>
          <ScheduleFields value={draft.schedule} onChange={(schedule) => change({ schedule })} />
          <Checkbox
            label="By a webhook"
            hint="An address on this machine, with its own secret."
            isSelected={draft.webhook}
            onChange={(webhook) => change({ webhook })}
          />
        </fieldset>
        <fieldset className="stack">
          <legend className="field-label">Spending</legend>
          <Checkbox
            label="When blocked, wait for the reset"
            isSelected={draft.waitForReset}
            onChange={(waitForReset) => change({ waitForReset })}
          />
          <Checkbox
            label="Allow API keys"
            hint="A key in the environment or the CLI's settings bills by use, outside your plan."
            isSelected={draft.allowApiKey}
            onChange={(allowApiKey) => change({ allowApiKey })}
          />
          <NumberField
            label="Time limit for each agent"
            unit="minutes"
            min={1}
            max={24 * 60}
            value={draft.timeLimitMinutes}
            isRequired
            onChange={(minutes) => change({ timeLimitMinutes: minutes ?? Number.NaN })}
          />
        </fieldset>
      </div>
    </FormDialog>
  );
}

function blankTrigger({ id, agents }: ProjectListing): Draft {
  return {
    ...TRIGGER_DEFAULTS,
    projectId: id,
    name: "",
    brief: "",
    assignee: { kind: "agent", id: agents[0]?.id ?? "" },
  };
}

interface AssigneeSelectProps {
  project: ProjectListing;
  value: Assignee;
  onChange: (assignee: Assignee) => void;
}

function AssigneeSelect({ project, value, onChange }: AssigneeSelectProps): ReactNode {
  const assignees = [
    ...project.agents.map(({ id, name }) => ({ kind: "agent" as const, id, name })),
    ...project.teams.map(({ id, name }) => ({ kind: "team" as const, id, name })),
  ];
  return (
    <Select
      label="Agent or team"
      options={assignees.map(({ kind, name }, index) => ({
        value: index,
        label: name,
        hint: kind === "team" ? "Team" : undefined,
      }))}
      value={assignees.findIndex(({ kind, id }) => kind === value.kind && id === value.id)}
      onChange={(index) => {
        const { kind, id } = assignees[index] ?? value;
        onChange({ kind, id });
      }}
    />
  );
}
