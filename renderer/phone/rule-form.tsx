import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { ActionFields } from "../rules/editor/action-fields.tsx";
import {
  NearResetField,
  SecondConditionFields,
  ThresholdFields,
  WatchFields,
} from "../rules/editor/condition-fields.tsx";
import type { Editing } from "../rules/editor/editing.ts";
import { firstSecondCondition } from "../rules/editor/edits.ts";
import { RuleNameField } from "../rules/editor/name-field.tsx";
import { Button } from "../ui/button.tsx";
import { Card, Section } from "../ui/card.tsx";
import { Checkbox } from "../ui/toggles.tsx";

/** The fields that the window's diagram keeps in popovers, one section after another. */
export function RuleForm({ editing }: { editing: Editing }): ReactNode {
  const { draft, watched, setDraft, setCondition } = editing;
  const { second } = draft.condition;

  return (
    <>
      <Part title="Quota to watch">
        <WatchFields editing={editing} />
      </Part>
      <Part title="When">
        <ThresholdFields watched={watched} value={draft.condition} onChange={setCondition} />
      </Part>
      <Part title="Only near the reset">
        <NearResetField editing={editing} />
      </Part>
      <Part title="Second condition">
        {second && <SecondConditionFields editing={editing} value={second} />}
        <Button
          icon={second ? Trash2 : Plus}
          onPress={() => setCondition({ second: second ? null : firstSecondCondition(watched) })}
        >
          {second ? "Remove this condition" : "Add a condition"}
        </Button>
      </Part>
      <Part title="Then">
        <ActionFields editing={editing} />
      </Part>
      <Part title="This rule">
        <RuleNameField editing={editing} />
        <Checkbox
          label="Enabled"
          isSelected={draft.enabled}
          onChange={(enabled) => setDraft({ ...draft, enabled })}
        />
      </Part>
    </>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Section title={title}>
      <Card label={title}>{children}</Card>
    </Section>
  );
}
