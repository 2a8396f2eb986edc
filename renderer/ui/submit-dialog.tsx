import type { ReactNode } from "react";
import type { Action } from "../data/act.ts";
import type { Input, Name, Output } from "../data/transport.ts";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";

export interface SubmitDialogProps<N extends Name> {
  title: string;
  size?: "small" | "medium" | undefined;
  action: Action<N>;
  input: Input<N>;
  submitLabel?: string | undefined;
  isIncomplete?: boolean;
  /** A button at the other end of the foot. */
  aside?: ReactNode;
  onDone?: ((output: Output<N>) => void) | undefined;
  onClose: () => void;
  /** For Escape and the corner's button, where those should ask first. */
  onDismiss?: () => void;
  children: ReactNode;
}

/** A form that sends one operation, and closes once that has worked. */
export function SubmitDialog<N extends Name>(props: SubmitDialogProps<N>): ReactNode {
  const { title, size, action, input, submitLabel = "Save", isIncomplete, aside, onClose } = props;

  async function submit(): Promise<void> {
    const output = await action.run(input);
    if (!output) return;
    onClose();
    props.onDone?.(output);
  }

  return (
    <Dialog
      title={title}
      size={size}
      onClose={props.onDismiss ?? onClose}
      onSubmit={() => void submit()}
      actions={
        <>
          <div className="grow">{aside}</div>
          <Button onPress={onClose}>Cancel</Button>
          <Button
            type="submit"
            variant="primary"
            isPending={action.isPending}
            isDisabled={isIncomplete}
          >
            {submitLabel}
          </Button>
        </>
      }
    >
      {props.children}
    </Dialog>
  );
}
