import type { ReactNode } from "react";
import { ruleTitle } from "#shared/rules/sentence.ts";
import { TextField } from "../../ui/field.tsx";
import type { Editing } from "./editing.ts";

export function RuleNameField({
  editing: { draft, providers, setDraft },
}: {
  editing: Editing;
}): ReactNode {
  return (
    <TextField
      label="Name (optional)"
      placeholder={ruleTitle({ ...draft, name: "" }, providers)}
      maxLength={200}
      value={draft.name}
      onChange={(name) => setDraft({ ...draft, name })}
    />
  );
}
