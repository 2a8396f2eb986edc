import { clamp } from "es-toolkit";
import "./rule-editor.css";
import { type ReactNode, useRef } from "react";
import type { ProviderListing } from "#shared/operations/accounts.ts";
import type { Rule } from "#shared/rules/rule.ts";
import type { Draft } from "#shared/rules/templates.ts";
import { useLeaveGuard } from "../../app/use-leave-guard.tsx";
import { Button } from "../../ui/button.tsx";
import { OpensBelow } from "../../ui/popover.tsx";
import { showWhenAnswered } from "../../ui/show-when-answered.ts";
import { Callout } from "../../ui/states.tsx";
import { Diagram } from "./diagram.tsx";
import { RuleNameField } from "./name-field.tsx";
import { RuleProof } from "./rule-proof.tsx";
import { useRuleEditor } from "./use-rule-editor.ts";

interface RuleEditorProps {
  start: Rule | Draft;
  providers: readonly ProviderListing[];
  onLeave: () => void;
}

export default function RuleEditor({ start, providers, onLeave }: RuleEditorProps): ReactNode {
  const { editing, preview, isChanged, isSaving, failure, conflict, save } = useRuleEditor(
    start,
    providers,
  );
  const lacking = preview?.problems.map(({ field }) => field) ?? [];
  const verdict = useRef<HTMLDivElement>(null);
  // The fields open over the chart, so it takes the room that a tall window has to spare.
  const chartHeight = clamp(innerHeight - 550, 72, 200);
  const guard = useLeaveGuard(isChanged);

  async function saveAndLeave(overwrite: boolean): Promise<void> {
    if (!(await save({ overwrite }))) return;
    guard.lift();
    onLeave();
  }

  return (
    <>
      <div ref={showWhenAnswered} className="editor">
        <OpensBelow value={verdict}>
          <Diagram
            editing={editing}
            lacking={lacking}
            isFiring={preview?.status?.state === "firing"}
          />
        </OpensBelow>
        <RuleProof
          editing={editing}
          preview={preview}
          verdictRef={verdict}
          chartHeight={chartHeight}
        />
      </div>
      {failure && (
        <div className="editor-failure">
          <Callout
            tone="red"
            action={
              failure.code === "conflict" && (
                <Button size="small" onPress={() => void saveAndLeave(true)}>
                  Save mine anyway
                </Button>
              )
            }
          >
            {(failure.code === "conflict" && conflict) || failure.message}
          </Callout>
        </div>
      )}
      <form
        className="dialog-actions editor-actions"
        onSubmit={(event) => {
          event.preventDefault();
          void saveAndLeave(false);
        }}
      >
        <RuleNameField editing={editing} />
        <Button onPress={onLeave}>Cancel</Button>
        <Button
          type="submit"
          variant="primary"
          isPending={isSaving}
          isDisabled={lacking.length > 0}
        >
          Save rule
        </Button>
      </form>
      {guard.question}
    </>
  );
}
