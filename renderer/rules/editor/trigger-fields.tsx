import type { ReactNode } from "react";
import type { ActionOf } from "#shared/rules/rule.ts";
import { useQuery } from "../../data/use-query.ts";
import { type Option, Select } from "../../ui/select.tsx";
import { Callout, Loaded } from "../../ui/states.tsx";

interface TriggerFieldsProps {
  action: ActionOf<"run-trigger">;
  onChange: (action: ActionOf<"run-trigger">) => void;
}

/** The fields of "Run a trigger". */
export function TriggerFields({ action, onChange }: TriggerFieldsProps): ReactNode {
  return (
    <Loaded query={useQuery("triggers_choices", {})}>
      {({ projects }) => {
        const usable = projects.filter(({ triggers }) => triggers.length > 0);
        const triggersOf = (projectId: string): Named[] =>
          usable.find(({ id }) => id === projectId)?.triggers ?? [];

        function chooseProject(projectId: string): void {
          const [only, other] = triggersOf(projectId);
          onChange({ ...action, projectId, triggerId: only && !other ? only.id : "" });
        }

        return (
          <>
            <div className="columns">
              <Select
                label="Project"
                isDisabled={usable.length === 0}
                options={usable.map(toOption)}
                value={action.projectId}
                onChange={chooseProject}
              />
              <Select
                label="Trigger"
                isDisabled={triggersOf(action.projectId).length === 0}
                options={triggersOf(action.projectId).map(toOption)}
                value={action.triggerId}
                onChange={(triggerId) => onChange({ ...action, triggerId })}
              />
            </div>
            {usable.length === 0 && (
              <Callout>There is no trigger yet. Make one on the desktop app's Agents page.</Callout>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

interface Named {
  id: string;
  name: string;
}

function toOption({ id, name }: Named): Option<string> {
  return { value: id, label: name };
}
