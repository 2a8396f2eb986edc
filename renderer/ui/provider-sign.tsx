import "./badge.css";
import "./provider-sign.css";
import {
  Asterisk,
  Box,
  CircleSlash2,
  Glasses,
  Hexagon,
  type LucideIcon,
  Moon,
  Orbit,
  SquareCode,
  Star,
  Terminal,
  Triangle,
  Zap,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Sign } from "#shared/quota/provider.ts";
import { useQuery } from "../data/use-query.ts";

const ICONS: Record<Sign, LucideIcon> = {
  asterisk: Asterisk,
  prompt: Terminal,
  slash: CircleSlash2,
  moon: Moon,
  box: Box,
  orbit: Orbit,
  code: SquareCode,
  glasses: Glasses,
  hexagon: Hexagon,
  triangle: Triangle,
  star: Star,
  bolt: Zap,
};

/** Stands for the name written beside it. A name that is no provider's gets two letters. */
export function ProviderSign({ name }: { name: string }): ReactNode {
  const providers = useQuery("providers_list", {}).data?.providers;
  const sign = providers?.find((provider) => provider.name === name)?.sign;
  if (providers && !sign)
    return <span className="tile monogram" data-letters={name.slice(0, 2)} aria-hidden />;

  const Icon = sign && ICONS[sign];
  return <span className="tile sign">{Icon && <Icon />}</span>;
}
