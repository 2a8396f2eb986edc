import type { ReactNode } from "react";
import type { ActionOf } from "#shared/rules/rule.ts";
import { Select } from "../../ui/select.tsx";
import { Callout } from "../../ui/states.tsx";

interface TriggerFieldsProps {
  action: ActionOf<"run-trigger">;
  onChange: (action: ActionOf<"run-trigger">) => void;
}

/** The fields of "Run a trigger". */
export function TriggerFields({ action, onChange }: TriggerFieldsProps): ReactNode {
  return (
    <>
      <div className="columns">
        <Select
          label="Project"
          isDisabled
          options={[]}
          value={action.projectId}
          onChange={(projectId) => onChange({ ...action, projectId, triggerId: "" })}
        />
        <Select
          label="Trigger"
          isDisabled
          options={[]}
          value={action.triggerId}
          onChange={(triggerId) => onChange({ ...action, triggerId })}
        />
      </div>
      <Callout>There is no trigger to choose yet.</Callout>
    </>
  );
}
