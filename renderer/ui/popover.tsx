import "./popover.css";
import type { ReactNode } from "react";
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
  return (
    <Aria.DialogTrigger isOpen={props.isOpen} onOpenChange={props.onOpenChange}>
      {trigger}
      <Aria.Popover className="popover" placement={placement} offset={8} style={{ width }}>
        <Aria.Dialog className="popover-body stack" aria-label={title}>
          {children}
        </Aria.Dialog>
      </Aria.Popover>
    </Aria.DialogTrigger>
  );
}
