import "./badge.css";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./tone.ts";

interface BadgeProps {
  children: ReactNode;
  tone?: Tone;
  icon?: LucideIcon;
}

export function Badge({ children, tone = "neutral", icon: Icon }: BadgeProps): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

/** Give it a label unless the words beside it say the same. */
export function Dot({ tone, label }: { tone: Tone; label?: string }): ReactNode {
  return (
    <span className="dot" data-tone={tone} role={label && "img"} aria-label={label} title={label} />
  );
}

export function IconTile({ icon: Icon, tone }: { icon: LucideIcon; tone?: Tone }): ReactNode {
  return (
    <span className="tile" data-tone={tone}>
      <Icon />
    </span>
  );
}
