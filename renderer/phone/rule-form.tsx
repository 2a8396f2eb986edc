import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { ruleTitle } from "#shared/rules/sentence.ts";
import { ActionFields } from "../rules/editor/action-fields.tsx";
import { NearResetField, ThresholdFields, WatchFields } from "../rules/editor/condition-fields.tsx";
import type { Editing } from "../rules/editor/editing.ts";
import { firstSecondCondition } from "../rules/editor/extras.tsx";
import { Button } from "../ui/button.tsx";
import { Card, Section } from "../ui/card.tsx";
import { TextField } from "../ui/field.tsx";
import { Checkbox } from "../ui/toggles.tsx";

/** The fields that the window's diagram keeps in popovers, one section after another. */
export function RuleForm({ editing }: { editing: Editing }): ReactNode {
  const { draft, providers, watched, setDraft, setCondition } = editing;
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
        {second && (
          <>
            <p className="hint">This must hold too, on the same account.</p>
            <ThresholdFields
              watched={watched}
              value={second}
              onChange={(change) => setCondition({ second: { ...second, ...change } })}
            />
          </>
        )}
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
        <TextField
          label="Name (optional)"
          placeholder={ruleTitle({ ...draft, name: "" }, providers)}
          maxLength={200}
          value={draft.name}
          onChange={(name) => setDraft({ ...draft, name })}
        />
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
