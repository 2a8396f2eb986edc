import type { Carried } from "#main/providers/history/hand-over.ts";
import type { ConversationAddress } from "#main/providers/history/history.ts";
import { CannotFollow, type Invocation } from "#main/providers/launch-syntax.ts";
import type { Provider } from "#main/providers/provider.ts";
import { directoryNamedBy } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import { without } from "#main/system/environment.ts";
import type { AccountState } from "#shared/quota/account.ts";
import { counted } from "#shared/quota/words.ts";
import type { Step } from "#shared/rules/decision.ts";
import { HandOvers } from "./hand-overs.ts";
import { Route } from "./route.ts";
import { commandOf, type RoutedCommand } from "./routed-command.ts";
import { HANDOFF_VARIABLE } from "./shim-loop-guard.ts";

/** A conversation, and the command line that would start its agent afresh, with no prompt. */
export interface Departing {
  provider: Provider;
  fresh: Invocation;
  /** Null before the first turn, when there is nothing to carry. */
  conversation: ConversationAddress | null;
  /** What the agent is told first. */
  prompt: string | null;
}

export interface HandedOver {
  command: RoutedCommand;
  /** Its `discard` also forgets the hand-over. */
  carried: Carried | null;
}

/** Also the probe that `decideMove` needs, to tell whether an agent can go to another CLI. */
export function handOverRoute(
  store: Store,
  { provider, fresh }: Pick<Departing, "provider" | "fresh">,
  accounts: readonly AccountState[],
): Route {
  // The note of its first start would make this one look like a launch that has come back.
  const env = without(fresh.env, [HANDOFF_VARIABLE]);
  return new Route(store, commandOf(provider, { ...fresh, env }), accounts);
}

/** Writes the conversation for the CLI where the steps lead, and gives the command that opens it. */
export async function handOver(
  store: Store,
  departing: Departing,
  steps: readonly Step[],
  accounts: readonly AccountState[],
): Promise<HandedOver> {
  const { conversation, fresh, prompt } = departing;
  const startingWith = (text: string | null): RoutedCommand => {
    const args = text === null ? fresh.args : [...fresh.args, "--", text];
    return handOverRoute(store, { ...departing, fresh: { ...fresh, args } }, accounts).follow(
      steps,
    );
  };
  if (!conversation) return { command: startingWith(prompt), carried: null };

  const blank = startingWith(null);
  const { provider, invocation } = blank;
  const { env, cwd } = invocation;
  const directory = directoryNamedBy(provider, env);

  const { carryConversation } = await import("#main/providers/history/hand-over.ts");
  const model = steps.at(-1)?.to.model ?? null;
  const to = { provider: provider.id, directory, model };
  const headless =
    blank.departure?.portable.headless ?? provider.launch.movable?.(invocation) === null;
  const carried = await carryConversation({ from: conversation, to, cwd, headless });
  const losses = lossesOf(carried);
  if (carried.kind === "brief") {
    const command = startingWith([carried.prompt, prompt].filter(Boolean).join("\n\n"));
    return { command: { ...command, losses: [...command.losses, ...losses] }, carried };
  }

  const handOvers = new HandOvers(store);
  const forget = handOvers.add({
    from: conversation,
    to: { provider: provider.id, directory, id: carried.id },
    cwd,
  });
  const discard = (): void => {
    carried.discard();
    forget();
  };
  const command = await resuming(
    { ...blank, losses: [...blank.losses, ...losses] },
    carried.id,
    prompt,
  );
  return { command, carried: { ...carried, discard } };
}

/** A fresh command, made to open a conversation that its own CLI has. */
export async function resuming(
  command: RoutedCommand,
  id: string,
  prompt: string | null,
): Promise<RoutedCommand> {
  const { provider, invocation, stdin } = command;
  const history = await provider.loadHistory?.();
  if (!history) throw new CannotFollow(`${provider.name} cannot resume a conversation`);

  const {
    args,
    env = invocation.env,
    cwd = invocation.cwd,
    prepare,
    promptToType = null,
  } = history.resume(invocation, id, prompt);
  return {
    ...command,
    invocation: { ...invocation, args, env, cwd },
    preparations: prepare ? [...command.preparations, prepare] : command.preparations,
    stdin: stdin && { ...stdin, hasPrompt: prompt !== null },
    promptToType,
  };
}

function lossesOf({ wasCut, skippedRows }: Carried): string[] {
  return [
    ...(wasCut ? ["the oldest parts of the conversation"] : []),
    ...(skippedRows > 0 ? [`${counted(skippedRows, "row")} that could not be read`] : []),
  ];
}
