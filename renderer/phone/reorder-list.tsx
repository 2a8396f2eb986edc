import "./reorder-list.css";
import { clamp } from "es-toolkit";
import { ArrowDown, ArrowUp, GripVertical } from "lucide-react";
import { type PointerEvent, type ReactNode, useRef, useState } from "react";
import type { RuleListing } from "#shared/operations/rules.ts";
import { act } from "../data/act.ts";
import { IconButton } from "../ui/button.tsx";

const ROW_HEIGHT = 56;

/** The row in hand, and where it is, in rows from the top. */
interface Drag {
  id: string;
  at: number;
}

/**
 * One line per rule, so that many fit under a finger's reach. The window's list is dragged by the
 * browser's own drag and drop, which on a phone needs a long press and fights the scrolling.
 */
export function ReorderList({ rules }: { rules: readonly RuleListing[] }): ReactNode {
  const list = useRef<HTMLOListElement>(null);
  const [drag, setDrag] = useState<Drag | null>(null);
  const ids = rules.map(({ id }) => id);
  const order = drag
    ? ids.filter((id) => id !== drag.id).toSpliced(Math.round(drag.at), 0, drag.id)
    : ids;

  function follow(id: string, { clientY, currentTarget }: PointerEvent): void {
    const fromTop = clientY - (list.current?.getBoundingClientRect().top ?? 0);
    setDrag({ id, at: clamp(fromTop / ROW_HEIGHT - 0.5, 0, ids.length - 1) });
    currentTarget.scrollIntoView({ block: "nearest" });
  }

  async function move(ruleId: string, index: number): Promise<void> {
    if (index !== ids.indexOf(ruleId))
      await act("quota_rules_save", { ruleId, position: index + 1 });
    setDrag(null);
  }

  return (
    <ol
      ref={list}
      className="reorder-list"
      aria-label="Order of the rules"
      style={{ height: ids.length * ROW_HEIGHT }}
    >
      {rules.map(({ id, title }, index) => {
        const place = order.indexOf(id);
        const isInHand = drag?.id === id;
        const top = (isInHand ? drag.at : place) * ROW_HEIGHT;
        return (
          <li
            key={id}
            aria-label={title}
            data-in-hand={isInHand || undefined}
            style={{ height: ROW_HEIGHT - 6, translate: `0 ${top}px` }}
          >
            <span
              className="reorder-grip"
              title="Drag to reorder"
              onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
              onPointerMove={(event) => event.buttons > 0 && follow(id, event)}
              onPointerUp={() => void move(id, place)}
              onPointerCancel={() => setDrag(null)}
            >
              <GripVertical />
              <span className="hint">{place + 1}</span>
            </span>
            <strong className="truncate grow">{title}</strong>
            <IconButton
              icon={ArrowUp}
              label="Move up"
              isDisabled={index === 0}
              onPress={() => void move(id, index - 1)}
            />
            <IconButton
              icon={ArrowDown}
              label="Move down"
              isDisabled={index === ids.length - 1}
              onPress={() => void move(id, index + 1)}
            />
          </li>
        );
      })}
    </ol>
  );
}
