import "./dialog.css";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import * as Aria from "react-aria-components";
import { Button, IconButton } from "./button.tsx";
import { showWhenAnswered } from "./show-when-answered.ts";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
  /** "large" is a window of its own, and "panel" rises from the footer. Both lay out their own body. */
  size?: "small" | "medium" | "large" | "panel";
  /** Before the title, such as a back button. */
  lead?: ReactNode;
  /** After the title. */
  tools?: ReactNode;
  /** The buttons at the foot. */
  actions?: ReactNode;
  /** Makes it a form, which Enter or a button of type "submit" sends. */
  onSubmit?: () => void;
  role?: "dialog" | "alertdialog";
}

/** Open for as long as it is rendered. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, onClose, children, size = "small", lead, tools, actions, onSubmit, role } = props;
  const content = (
    <>
      <div className="dialog-body">{children}</div>
      {actions && <div className="dialog-actions">{actions}</div>}
    </>
  );

  return (
    <Aria.ModalOverlay
      className="scrim"
      data-size={size}
      isOpen
      // A stray click must not throw away what was typed into a form, or answer a question.
      isDismissable={!onSubmit && role !== "alertdialog"}
      onOpenChange={onClose}
    >
      <Aria.Modal ref={showWhenAnswered} className="modal">
        <Aria.Dialog className="dialog" role={role}>
          <div className="dialog-head">
            {lead}
            <Aria.Heading slot="title" className="truncate">
              {title}
            </Aria.Heading>
            <div className="dialog-tools">{tools}</div>
            <IconButton icon={X} label="Close" onPress={onClose} />
          </div>
          {onSubmit ? (
            <form
              className="dialog-form"
              onSubmit={(event) => {
                event.preventDefault();
                onSubmit();
              }}
            >
              {content}
            </form>
          ) : (
            content
          )}
        </Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  );
}

interface ConfirmProps {
  title: string;
  children: ReactNode;
  confirmLabel: string;
  cancelLabel?: string;
  isDisabled?: boolean | undefined;
  onConfirm: () => void;
  onCancel: () => void;
}

/** Asks before something that cannot be undone. */
export function Confirm(props: ConfirmProps): ReactNode {
  const { title, children, confirmLabel, cancelLabel = "Cancel", onConfirm, onCancel } = props;
  return (
    <Dialog
      title={title}
      role="alertdialog"
      onClose={onCancel}
      actions={
        <>
          <Button onPress={onCancel}>{cancelLabel}</Button>
          <Button variant="danger" isDisabled={props.isDisabled} onPress={onConfirm}>
            {confirmLabel}
          </Button>
        </>
      }
    >
      <div className="stack soft">{children}</div>
    </Dialog>
  );
}
