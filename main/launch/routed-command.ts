import type { Customizations } from "#main/providers/customizations.ts";
import type { Invocation, PortableLaunch, Rewrite } from "#main/providers/launch-syntax.ts";
import type { Provider } from "#main/providers/provider.ts";
import type { Delivery } from "./delivery.ts";
import type { StdinPlan } from "./stdin.ts";

/** A command line on its way to where the rules send it. */
export interface RoutedCommand {
  provider: Provider;
  invocation: Invocation;
  /** File work that must be done before it starts. */
  preparations: (() => void)[];
  /** Null while the agent can simply have it. */
  stdin: StdinPlan | null;
  losses: string[];
  promptToType: string | null;
  delivery: Delivery | null;
  /** Once it has left its own CLI: what it meant and had there. */
  departure: Departure | null;
}

interface Departure {
  source: Provider;
  portable: PortableLaunch;
  customizations: Customizations;
  /** By any rule that has sent it across. */
  isAccepted: boolean;
}

export function commandOf(provider: Provider, invocation: Invocation): RoutedCommand {
  const plain = {
    preparations: [],
    stdin: null,
    losses: [],
    promptToType: null,
    delivery: null,
    departure: null,
  };
  return { provider, invocation, ...plain };
}

export function rewritten(
  command: RoutedCommand,
  { args, env = command.invocation.env, prepare, losses = [] }: Rewrite,
): RoutedCommand {
  return {
    ...command,
    invocation: { ...command.invocation, args, env },
    losses: [...command.losses, ...losses],
    preparations: prepare ? [...command.preparations, prepare] : command.preparations,
  };
}
