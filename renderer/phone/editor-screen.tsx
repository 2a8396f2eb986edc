import { type ReactNode, useEffect, useState } from "react";
import type { ProviderListing } from "#shared/operations/accounts.ts";
import { useQuery } from "../data/use-query.ts";
import { RuleProof } from "../rules/editor/rule-proof.tsx";
import { useRuleEditor } from "../rules/editor/use-rule-editor.ts";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Callout } from "../ui/states.tsx";
import { OUT_OF_REACH, useReach } from "./http-transport.ts";
import { type Edit, endEdit, hasChanges, keepDraft } from "./kept-edit.ts";
import { goBack, usePlace } from "./places.ts";
import { RuleForm } from "./rule-form.tsx";
import { Screen, Shown } from "./screen.tsx";

export function EditorScreen({ edit }: { edit: Edit }): ReactNode {
  const query = useQuery("quota_rules_list", {});
  const title = "id" in edit.start ? "Edit rule" : "New rule";
  if (query.data) return <Editor title={title} edit={edit} providers={query.data.providers} />;

  return (
    <Screen title={title} onBack={goBack}>
      <Shown query={query}>{() => null}</Shown>
    </Screen>
  );
}

interface EditorProps {
  title: string;
  edit: Edit;
  providers: ProviderListing[];
}

function leave(): void {
  endEdit();
  // The user may have gone back while it was being saved.
  if (usePlace.getState().place === "editor") goBack();
}

function Editor({ title, edit, providers }: EditorProps): ReactNode {
  const editor = useRuleEditor(edit.start, providers, edit.draft);
  const { editing, preview, isSaving, failure, conflict } = editor;
  const { isReachable } = useReach();
  const [isAsking, setAsking] = useState(false);
  useEffect(() => keepDraft(editing.draft), [editing.draft]);

  const save = (): void =>
    void editor.save({ overwrite: conflict !== null }).then((isSaved) => isSaved && leave());

  return (
    <Screen
      title={title}
      onBack={goBack}
      foot={
        <div className="stack">
          {conflict && <Callout tone="red">{conflict}</Callout>}
          {failure?.message === OUT_OF_REACH && !conflict ? (
            <Callout tone="amber">
              No answer came. Your edit is kept on this device: save it again
              {isReachable ? "." : " when the computer is back."}
            </Callout>
          ) : (
            failure && !conflict && <Callout tone="red">{failure.message}</Callout>
          )}
          <div className="columns">
            <Button onPress={() => (hasChanges(edit) ? setAsking(true) : leave())}>
              {conflict ? "Keep theirs" : "Cancel"}
            </Button>
            <Button
              variant="primary"
              isPending={isSaving}
              isDisabled={Boolean(preview?.problems.length)}
              onPress={save}
            >
              {conflict ? "Save mine anyway" : "Save rule"}
            </Button>
          </div>
        </div>
      }
    >
      <RuleForm editing={editing} />
      <Section title="What it does">
        <RuleProof editing={editing} preview={preview} />
      </Section>
      {isAsking && (
        <Confirm
          title="Discard your changes?"
          cancelLabel="Keep editing"
          confirmLabel="Discard"
          onCancel={() => setAsking(false)}
          onConfirm={leave}
        >
          This rule has changes that are not saved.
        </Confirm>
      )}
    </Screen>
  );
}
