import { isEqual } from "es-toolkit";
import { type ReactNode, useState } from "react";
import type { Failure } from "#shared/operations/errors.ts";
import { capitalise } from "#shared/quota/words.ts";
import { act } from "../data/act.ts";
import type { Name } from "../data/transport.ts";
import { Button } from "../ui/button.tsx";
import { ConfirmRemoval } from "../ui/confirm-removal.tsx";
import { ErrorCallout } from "../ui/states.tsx";
import { SubmitDialog, type SubmitDialogProps } from "../ui/submit-dialog.tsx";
import { useLeaveGuard } from "./use-leave-guard.tsx";

interface Removal {
  kind: "project" | "agent" | "team" | "trigger";
  item: { id: string; name: string };
  consequence: string;
}

interface FormDialogProps<N extends Name> extends Omit<
  SubmitDialogProps<N>,
  "aside" | "onDismiss"
> {
  /** The fields that show their own problem. Any other goes above the form. */
  shownFields: string[];
  removal?: Removal | undefined;
}

export function problemIn(
  { error }: { error: Failure | undefined },
  field: string,
): string | undefined {
  const problem = error?.problems?.find((each) => each.field.split(".")[0] === field);
  return problem && capitalise(problem.message);
}

/** A form for a thing that the user keeps. It asks before it drops what was typed, and can remove the thing. */
export function FormDialog<N extends Name>(props: FormDialogProps<N>): ReactNode {
  const { action, input, shownFields, removal, onClose } = props;
  const [initial] = useState(input);
  const [isRemoving, setRemoving] = useState(false);
  const guard = useLeaveGuard(!isEqual(initial, input), onClose);

  async function remove({ kind, item }: Removal): Promise<void> {
    setRemoving(false);
    if (await act(`${kind}s_remove`, { id: item.id })) onClose();
  }

  const isShown = shownFields.some((field) => problemIn(action, field));
  return (
    <SubmitDialog
      {...props}
      onDismiss={() => guard.askBefore(onClose)}
      aside={
        removal && (
          <Button variant="ghost" onPress={() => setRemoving(true)}>
            Remove…
          </Button>
        )
      }
    >
      {!isShown && <ErrorCallout error={action.error} />}
      {props.children}
      {removal && isRemoving && (
        <ConfirmRemoval
          title={`Remove "${removal.item.name}"?`}
          thing={{ kind: removal.kind, id: removal.item.id }}
          mustBeUnused={removal.kind === "agent" || removal.kind === "team"}
          onConfirm={() => void remove(removal)}
          onCancel={() => setRemoving(false)}
        >
          {removal.consequence}
        </ConfirmRemoval>
      )}
      {guard.question}
    </SubmitDialog>
  );
}
