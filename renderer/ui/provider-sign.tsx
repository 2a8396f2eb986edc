import "./badge.css";
import "./provider-sign.css";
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

/** Stands for the name written beside it. A provider with no shape here gets two letters. */
export function ProviderSign({ name }: { name: string }): ReactNode {
  const Sign = SIGNS[name];
  if (Sign)
    return (
      <span className="tile sign">
        <Sign />
      </span>
    );
  return <span className="tile monogram" data-letters={name.slice(0, 2)} aria-hidden />;
}
