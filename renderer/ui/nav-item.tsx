import "./nav-item.css";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "react-aria-components";

interface NavItemProps {
  icon: LucideIcon;
  isCurrent: boolean;
  onPress: () => void;
  children: ReactNode;
}

export function NavItem({ icon: Icon, isCurrent, onPress, children }: NavItemProps): ReactNode {
  return (
    <Button className="nav-item" aria-current={isCurrent ? "page" : undefined} onPress={onPress}>
      <Icon />
      <span className="truncate">{children}</span>
    </Button>
  );
}
