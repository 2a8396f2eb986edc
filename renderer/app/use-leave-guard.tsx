import { type ReactNode, useEffect, useRef, useState } from "react";
import { Confirm } from "../ui/dialog.tsx";
import { guardNavigation } from "./navigation.ts";

export interface LeaveGuard {
  /** For a way out that is not a move, such as Escape on a dialog. */
  askBefore: (leave: () => void) => void;
  /** Once the edit is saved, leaving loses nothing. */
  lift: () => void;
  /** To be rendered inside the form. */
  question: ReactNode;
}

/** While there is an unsaved edit, a move to another page and quitting both ask first. */
export function useLeaveGuard(isEdited: boolean, onDiscard?: () => void): LeaveGuard {
  const [leaving, setLeaving] = useState<{ leave: () => void }>();
  const isLifted = useRef(false);

  useEffect(() => {
    if (!isEdited) return undefined;
    return guardNavigation((leave) => (isLifted.current ? leave() : setLeaving({ leave })));
  }, [isEdited]);

  return {
    askBefore: (leave) => (isEdited ? setLeaving({ leave }) : leave()),
    lift: () => void (isLifted.current = true),
    question: leaving && (
      <Confirm
        title="Discard your changes?"
        cancelLabel="Keep editing"
        confirmLabel="Discard"
        onCancel={() => setLeaving(undefined)}
        onConfirm={() => {
          onDiscard?.();
          leaving.leave();
        }}
      >
        What you entered has not been saved.
      </Confirm>
    ),
  };
}
