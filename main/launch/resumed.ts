// A typed command that resumes a conversation which is, or should be, in another CLI.
import { QUOTA_RULES } from "#main/policy/facts.ts";
import type { ConversationAddress, Resumed } from "#main/providers/history/history.ts";
import { RESUME_CANNOT_CROSS } from "#main/providers/launch-syntax.ts";
import type { Provider } from "#main/providers/provider.ts";
import { providerOf, PROVIDERS } from "#main/providers/providers.ts";
import { accountsOf, directoryNamedBy, directoryOf } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import type { AccountState } from "#shared/quota/account.ts";
import { isHandOver, otherProviderOf } from "#shared/rules/actions.ts";
import type { LaunchProbe, Step } from "#shared/rules/decision.ts";
import { handOver, handOverRoute, resuming } from "./hand-over.ts";
import { HandOvers } from "./hand-overs.ts";
import type { LaunchRequest } from "./launch-request.ts";
import { Route } from "./route.ts";
import { rewritten, type RoutedCommand } from "./routed-command.ts";

const ENDS_IN_ID = /[\da-f-]{36}$/i;

export interface ResumedConversation extends Resumed {
  /** Where its latest turns are. */
  current: ConversationAddress;
}

export function mayCrossWithConversation(
  store: Store,
  { provider, invocation }: LaunchRequest,
): boolean {
  if (!provider.loadHistory || !provider.launch.resumes?.(invocation)) return false;
  // An id may be another CLI's, after any rule that sent a launch there.
  const crosses = invocation.args.some((arg) => ENDS_IN_ID.test(arg))
    ? otherProviderOf
    : isHandOver;
  const hasRule = store.settings
    .get(QUOTA_RULES)
    .some((rule) => rule.enabled && rule.condition.provider === provider.id && crosses(rule));
  return hasRule || new HandOvers(store).from(provider.id).length > 0;
}

export async function resumedConversation(
  store: Store,
  { provider, invocation }: RoutedCommand,
): Promise<ResumedConversation | null> {
  const history = await provider.loadHistory?.();
  const directory = directoryNamedBy(provider, invocation.env);
  const resumed = history?.resumedBy(invocation, directory);
  if (!history || !resumed) return null;

  const own = history.has(directory, resumed.id)
    ? { provider: provider.id, directory, id: resumed.id }
    : await begunInAnotherCli(store, { provider, invocation }, resumed.id);
  if (!own) return null;

  const headless = !invocation.terminal.stdout;
  const takesLatest =
    !invocation.args.some((arg) => arg.includes(resumed.id)) &&
    [headless, !headless].some(
      (each) => history.latest(directory, invocation.cwd, { headless: each })?.id === resumed.id,
    );
  const elsewhere = new HandOvers(store)
    .from(own.provider, takesLatest ? invocation.cwd : undefined)
    .filter(({ from }) => takesLatest || from.id === resumed.id)
    .map(({ to }) => to);

  const dated = await Promise.all(
    [own, ...elsewhere].map(async (address) => ({ address, at: await changedAt(address) })),
  );
  return { ...resumed, current: dated.toSorted((a, b) => b.at - a.at)[0]?.address ?? own };
}

/** A script whose first step was sent to another CLI got that one's id, and resumes by it. */
async function begunInAnotherCli(
  store: Store,
  { provider: typed, invocation: { env, cwd } }: Pick<RoutedCommand, "provider" | "invocation">,
  id: string,
): Promise<ConversationAddress | null> {
  for (const provider of PROVIDERS.filter((each) => each !== typed && each.loadHistory)) {
    const files = (await provider.loadConversations?.())?.files;
    const directory = accountsOf(store, provider)
      .map((account) => directoryOf(account, env))
      // Only this folder's, as another folder's work may be kept to other accounts.
      .find((each) => files?.find(each, id) && files.list(each, cwd).some((it) => it.id === id));
    if (directory) return { provider: provider.id, directory, id };
  }
  return null;
}

async function changedAt({ provider, directory, id }: ConversationAddress): Promise<number> {
  return (await providerOf(provider).loadHistory?.())?.changedAt(directory, id) ?? 0;
}

export function wayBackNews({ current }: ResumedConversation, typed: Provider): string | null {
  if (current.provider === typed.id) return null;
  return `Spillway: this conversation went on in ${providerOf(current.provider).name}, and comes back with those turns.`;
}

/** Lets a hand-over rule take the launch across. Any other may send it only to where it is already. */
export function resumedProbe(
  store: Store,
  route: Route,
  { provider }: RoutedCommand,
  { rest, current }: ResumedConversation,
  accounts: readonly AccountState[],
): LaunchProbe {
  const carries = ({ rule, to }: Step): boolean =>
    rule !== null && (isHandOver(rule) || to.provider === current.provider);
  const across = handOverRoute(store, { provider, fresh: rest }, accounts);
  return {
    accountOn: (id) => route.accountOn(id),
    obstacleOn(steps) {
      const crossings = steps.filter(({ from, to }) => from.provider !== to.provider);
      if (!crossings.some(carries)) return route.obstacleOn(steps);
      if (crossings.every(carries)) return across.obstacleOn(steps);
      return { kind: "cannot-follow", reason: RESUME_CANNOT_CROSS };
    },
  };
}

/** The command that opens the conversation, with all of its turns, where the steps lead. */
export async function openResumed(
  store: Store,
  start: RoutedCommand,
  { current, rest: fresh, prompt, id }: ResumedConversation,
  steps: readonly Step[],
  accounts: readonly AccountState[],
  isTrial = false,
): Promise<RoutedCommand> {
  const { provider } = start;
  const landsOn = steps.at(-1)?.to.provider ?? provider.id;
  if (landsOn === provider.id && current.provider === provider.id && current.id === id)
    return new Route(store, start, accounts).follow(steps);

  const departing = { provider, fresh, conversation: current, prompt };
  if (landsOn !== current.provider && isTrial)
    return handOverRoute(store, departing, accounts).follow(steps);
  if (landsOn !== current.provider)
    return (await handOver(store, departing, steps, accounts)).command;

  // It is there already.
  const blank = handOverRoute(store, departing, accounts).follow(steps);
  const { env } = blank.invocation;
  const resumed = await resuming(blank, current.id, prompt);
  const directories = { from: current.directory, to: directoryNamedBy(blank.provider, env) };
  if (directories.from === directories.to) return resumed;
  return rewritten(
    resumed,
    blank.provider.launch.redirect?.(resumed.invocation, directories) ?? resumed.invocation,
  );
}
