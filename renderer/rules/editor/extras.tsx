import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button as Chip } from "react-aria-components";
import type { ProviderInfo } from "#shared/quota/provider.ts";
import type { Threshold } from "#shared/rules/rule.ts";
import { Button } from "../../ui/button.tsx";
import { Popover } from "../../ui/popover.tsx";
import { arrowWords, nearResetWords } from "../diagram-words.ts";
import { NearResetField, ThresholdFields } from "./condition-fields.tsx";
import type { Editing } from "./editing.ts";

/** The two optional conditions: each is a dashed chip until it is set, then a label on the arrow. */
export interface Extras {
  chips: ReactNode;
  nearResetLabel: ReactNode;
  secondLabel: ReactNode;
}

type Extra = "near-reset" | "second";

export function firstSecondCondition({ windows }: ProviderInfo): Threshold {
  return { window: windows.at(-1) ?? "any", comparator: "drops-under", percent: 50 };
}

export function useExtras(editing: Editing): Extras {
  const { draft, watched, setCondition } = editing;
  const { withinMinutesOfReset, second } = draft.condition;
  /** A part stays where it was clicked until its popover closes, or the popover would jump. */
  const [open, setOpen] = useState<{ extra: Extra; onArrow: boolean } | null>(null);
  const isOnArrow = (extra: Extra, isSet: boolean): boolean =>
    open?.extra === extra ? open.onArrow : isSet;
  const nearOnArrow = isOnArrow("near-reset", withinMinutesOfReset !== null);
  const secondOnArrow = isOnArrow("second", second !== null);

  const nearReset = (
    <Popover
      title="Only near the reset"
      width={340}
      isOpen={open?.extra === "near-reset"}
      onOpenChange={(isOpen) =>
        setOpen(isOpen ? { extra: "near-reset", onArrow: nearOnArrow } : null)
      }
      trigger={
        nearOnArrow ? (
          <Chip className="diagram-label" data-above>
            {withinMinutesOfReset ? nearResetWords(withinMinutesOfReset) : "at any time"}
          </Chip>
        ) : (
          <AddChip>Only near the reset</AddChip>
        )
      }
    >
      <NearResetField editing={editing} />
    </Popover>
  );

  const shownSecond = second ?? firstSecondCondition(watched);
  const secondCondition = (
    <Popover
      title="Second condition"
      isOpen={open?.extra === "second"}
      onOpenChange={(isOpen) => {
        if (isOpen) setCondition({ second: shownSecond });
        setOpen(isOpen ? { extra: "second", onArrow: secondOnArrow } : null);
      }}
      trigger={
        secondOnArrow ? (
          <Chip className="diagram-label">and {arrowWords(shownSecond)}</Chip>
        ) : (
          <AddChip>Second condition</AddChip>
        )
      }
    >
      <p className="hint">This must hold too, on the same account.</p>
      <ThresholdFields
        watched={watched}
        value={shownSecond}
        onChange={(change) => setCondition({ second: { ...shownSecond, ...change } })}
      />
      <Button
        size="small"
        icon={Trash2}
        onPress={() => {
          setCondition({ second: null });
          setOpen(null);
        }}
      >
        Remove this condition
      </Button>
    </Popover>
  );

  return {
    chips: (
      <>
        {!nearOnArrow && nearReset}
        {!secondOnArrow && secondCondition}
      </>
    ),
    nearResetLabel: nearOnArrow && nearReset,
    secondLabel: secondOnArrow && secondCondition,
  };
}

function AddChip({ children }: { children: ReactNode }): ReactNode {
  return (
    <Chip className="diagram-chip">
      <Plus /> {children}
    </Chip>
  );
}
