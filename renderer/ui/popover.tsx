import "./popover.css";
import { type ReactNode, useId } from "react";
import * as Aria from "react-aria-components";

interface PopoverProps {
  title: string;
  /** The button that opens it. */
  trigger: ReactNode;
  children: ReactNode;
  width?: number;
  placement?: Aria.PopoverProps["placement"];
  isOpen?: boolean;
  onOpenChange?: (isOpen: boolean) => void;
}

export function Popover(props: PopoverProps): ReactNode {
  const { title, trigger, children, width = 300, placement = "bottom" } = props;
  const titleId = useId();
  return (
    <Aria.DialogTrigger isOpen={props.isOpen} onOpenChange={props.onOpenChange}>
      {trigger}
      <Aria.Popover
        className="popover"
        aria-labelledby={titleId}
        placement={placement}
        offset={8}
        style={{ width }}
      >
        <span id={titleId} hidden>
          {title}
        </span>
        <div className="popover-body stack">{children}</div>
      </Aria.Popover>
    </Aria.DialogTrigger>
  );
}
