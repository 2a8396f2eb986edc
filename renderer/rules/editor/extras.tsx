import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button as Pressable } from "react-aria-components";
import { Button } from "../../ui/button.tsx";
import { Popover } from "../../ui/popover.tsx";
import { arrowWords, nearResetWords } from "../diagram-words.ts";
import { NearResetField, SecondConditionFields } from "./condition-fields.tsx";
import type { Editing } from "./editing.ts";
import { firstSecondCondition } from "./edits.ts";

/** The two optional conditions: each is a dashed chip until it is set, then a label on the arrow. */
export interface Extras {
  chips: ReactNode;
  nearResetLabel: ReactNode;
  secondLabel: ReactNode;
}

const TITLES = { "near-reset": "Only near the reset", second: "Second condition" };

type Extra = keyof typeof TITLES;

export function useExtras(editing: Editing): Extras {
  const { draft, watched, setCondition } = editing;
  const { withinMinutesOfReset, second } = draft.condition;
  /** A part stays where it was clicked until its popover closes, or the popover would jump. */
  const [open, setOpen] = useState<{ extra: Extra; onArrow: boolean } | null>(null);
  /** The part that was last open takes the focus along when it moves. */
  const [last, setLast] = useState<Extra>();
  const toggle = (extra: Extra, onArrow: boolean, isOpen: boolean): void => {
    setOpen(isOpen ? { extra, onArrow } : null);
    setLast(extra);
  };
  const isOnArrow = (extra: Extra, isSet: boolean): boolean =>
    open?.extra === extra ? open.onArrow : isSet;
  const nearOnArrow = isOnArrow("near-reset", withinMinutesOfReset !== null);
  const secondOnArrow = isOnArrow("second", second !== null);

  const nearReset = (
    <Popover
      title={TITLES["near-reset"]}
      width={340}
      isOpen={open?.extra === "near-reset"}
      onOpenChange={(isOpen) => toggle("near-reset", nearOnArrow, isOpen)}
      trigger={
        <Chip
          extra="near-reset"
          takesFocus={last === "near-reset"}
          words={
            nearOnArrow &&
            (withinMinutesOfReset ? nearResetWords(withinMinutesOfReset) : "at any time")
          }
        />
      }
    >
      <NearResetField editing={editing} />
    </Popover>
  );

  const shownSecond = second ?? firstSecondCondition(watched);
  const secondCondition = (
    <Popover
      title={TITLES.second}
      isOpen={open?.extra === "second"}
      onOpenChange={(isOpen) => toggle("second", secondOnArrow, isOpen)}
      trigger={
        <Chip
          extra="second"
          takesFocus={last === "second"}
          words={secondOnArrow && `and ${arrowWords(shownSecond)}`}
        />
      }
    >
      <SecondConditionFields editing={editing} value={shownSecond} />
      <Button
        size="small"
        icon={second ? Trash2 : Plus}
        onPress={() => {
          setCondition({ second: second ? null : shownSecond });
          setOpen(null);
        }}
      >
        {second ? "Remove" : "Add"} this condition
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

interface ChipProps {
  extra: Extra;
  /** What it says on the arrow. Without, it is the dashed chip that adds it. */
  words: string | false;
  takesFocus: boolean;
}

function Chip({ extra, words, takesFocus }: ChipProps): ReactNode {
  return (
    <Pressable
      className={words ? "diagram-label" : "diagram-chip"}
      data-extra={extra}
      // oxlint-disable-next-line jsx-a11y/no-autofocus -- it had the focus before it moved
      autoFocus={takesFocus}
    >
      {!words && <Plus />}
      {words || TITLES[extra]}
    </Pressable>
  );
}
