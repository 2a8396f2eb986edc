import "./badge.css";
import {
  Asterisk,
  Box,
  CircleSlash2,
  type LucideIcon,
  Moon,
  Orbit,
  SquareCode,
  Terminal,
} from "lucide-react";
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

/** Plain shapes from our icon set, since the makers' logos are not ours to ship. */
const SIGNS: Record<string, LucideIcon> = {
  Claude: Asterisk,
  Codex: Terminal,
  Grok: CircleSlash2,
  Kimi: Moon,
  Cursor: Box,
  Antigravity: Orbit,
  OpenCode: SquareCode,
};

/** Stands for a name written beside it: a provider's sign, or else two letters. */
export function Monogram({ name }: { name: string }): ReactNode {
  const Sign = SIGNS[name];
  if (Sign)
    return (
      <span className="tile sign">
        <Sign />
      </span>
    );
  return <span className="tile monogram" data-letters={name.slice(0, 2)} aria-hidden />;
}

export function IconTile({ icon: Icon, tone }: { icon: LucideIcon; tone?: Tone }): ReactNode {
  return (
    <span className="tile" data-tone={tone}>
      <Icon />
    </span>
  );
}
