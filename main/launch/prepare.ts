import { accountsFor, FOLDER_ACCOUNTS } from "#main/projects/folder-accounts.ts";
import type { Carried } from "#main/providers/history/hand-over.ts";
import type { Invocation } from "#main/providers/launch-syntax.ts";
import type { Provider } from "#main/providers/provider.ts";
import { providerOf } from "#main/providers/providers.ts";
import { directoryNamedBy, notInstalledMessage } from "#main/quota/accounts/accounts.ts";
import { argsOn, shareSettings } from "#main/quota/accounts/shared-settings.ts";
import type { Store } from "#main/store/store.ts";
import type { DecisionReport } from "#shared/operations/launches.ts";
import type { Account } from "#shared/quota/account.ts";
import { newsOf, reportOf } from "#shared/rules/decision-words.ts";
import type { Decision, Facts } from "#shared/rules/decision.ts";
import type { Delivery } from "./delivery.ts";
import { listedPlacesOf } from "./folders.ts";
import { factsForLaunch, judgeLaunch } from "./gate.ts";
import { handOver } from "./hand-over.ts";
import { passingOn } from "./inherited.ts";
import type { HandOverRequest, LaunchRequest } from "./launch-request.ts";
import { namesakeFor, programFor } from "./program.ts";
import { reopened } from "./reopen.ts";
import {
  mayCrossWithConversation,
  openResumed,
  resumedConversation,
  wayBackNews,
} from "./resumed.ts";
import { commandOf, type RoutedCommand } from "./routed-command.ts";
import { moved, startingPoint } from "./starting-point.ts";
import type { StdinPlan } from "./stdin.ts";
import { type Watch, watchFor } from "./watch.ts";

/** All that it takes to start an agent. A caller chooses only how: exec, pty or captured. */
export interface LaunchPlan {
  provider: Provider;
  program: string;
  invocation: Invocation;
  /** File work that must be done before it starts, and must not be for `explain`. */
  preparations: (() => void)[];
  /** Null while the agent can simply have it. */
  stdin: StdinPlan | null;
  delivery: Delivery | null;
  /** Set when a process of ours must stay with the agent. */
  watch: Watch | null;
  /** What it had where it was typed, and lacks where it lands. */
  losses: string[];
  /** A prompt that cannot be an argument. */
  promptToType: string | null;
  /** The conversation that was written for it, in a hand-over. */
  carried?: Carried | null;
}

export interface Refusal {
  /** Only "quota" can pass by waiting. */
  cause: "quota" | "folder" | "api-key" | "not-installed";
  message: string;
}

export type PreparedLaunch = {
  request: LaunchRequest;
  /** Null where no rule was asked: for sign-in and help, a move, or when they are skipped. */
  judgement: { decision: Decision; facts: Facts } | null;
  report: DecisionReport;
  /** The one line to tell the user, when there is something to tell. */
  news: string | null;
} & ({ plan: LaunchPlan; refusal: null } | { plan: null; refusal: Refusal });

/** The one way to an agent: a complete plan, or a refusal. It starts and records nothing. */
export async function prepareLaunch(store: Store, request: LaunchRequest): Promise<PreparedLaunch> {
  const { provider, move, hasComeBack } = request;
  if (move) {
    shareSettings(store, move.to);
    return unjudged(store, request, moved(request, move), "A move rule chose this.", move.to);
  }

  if (request.handOver) return prepareHandOver(store, request, request.handOver);

  if (namesakeFor(request)) {
    const asTyped = commandOf(provider, request.invocation);
    return unjudged(
      store,
      request,
      asTyped,
      `This is not ${provider.name}, but another program of that name.`,
      null,
    );
  }

  const { command, pinned } = startingPoint(store, request);
  const directory = directoryNamedBy(provider, command.invocation.env);
  const typed = provider.launch.read(command.invocation, directory);
  if (!typed || hasComeBack)
    return unjudged(store, request, command, "This is not a launch, so it always passes.", pinned);

  const lists = store.settings.get(FOLDER_ACCOUNTS);
  const places = listedPlacesOf(lists, request);
  const folder = accountsFor(lists, places);
  if (request.noRules && !folder)
    return unjudged(store, request, command, "The rules are skipped for this launch.", pinned);

  const start = request.watcher ? reopened(store, command) : command;
  const resumed = mayCrossWithConversation(store, request)
    ? await resumedConversation(store, start)
    : null;
  const { decision, facts, route } = await judgeLaunch(
    store,
    request,
    start,
    { ...typed, folder },
    resumed,
  );
  const follow = async (): Promise<RoutedCommand> =>
    resumed
      ? openResumed(store, start, resumed, decision.steps, facts.accounts, request.isTrial)
      : route.follow(decision.steps);
  const routed = decision.outcome === "blocked" ? null : await follow();
  const report = reportOf(decision, facts, routed?.losses);
  const news =
    newsOf(decision, facts, routed?.losses) ?? (resumed && wayBackNews(resumed, provider));
  const judged = { request, judgement: { decision, facts }, report, news };
  if (!routed)
    return { ...judged, ...refused(decision.folderObstacle ? "folder" : "quota", report.summary) };

  // A rule sends a launch to a key only where that rule allows it.
  if (request.refusesKeys && typed.ownSignIn?.kind === "key") {
    const message = `${provider.name} would bill an API key or another back end (${typed.ownSignIn.source}), not a subscription.`;
    return { ...judged, ...refused("api-key", message) };
  }

  const account = facts.accounts.find(({ id }) => id === decision.place.accountId);
  const { watch, command: watched } = watchFor(request, routed, decision, facts);
  const passed = passingOn(watched.invocation.env, { pin: pinned?.id ?? null, places });
  const final = { ...watched, invocation: { ...watched.invocation, env: passed } };
  return { ...judged, ...complete(store, request, final, account, watch) };
}

async function prepareHandOver(
  store: Store,
  request: LaunchRequest,
  { step, conversationId: id, prompt }: HandOverRequest,
): Promise<PreparedLaunch> {
  const { provider, invocation: fresh } = request;
  const directory = directoryNamedBy(provider, fresh.env);
  const conversation = id === null ? null : { provider: provider.id, directory, id };
  const facts = factsForLaunch(store, [provider, providerOf(step.to.provider)]);
  const departing = { provider, fresh, conversation, prompt };
  const { command, carried } = await handOver(store, departing, [step], facts.accounts);

  const landing = { place: step.to, exemption: null };
  const { watch, command: watched } = watchFor(request, command, landing, facts);
  const account = facts.accounts.find((each) => each.id === step.to.accountId) ?? null;
  const prepared = unjudged(store, request, watched, "It was handed over.", account);
  const report = { ...prepared.report, ...step.to };
  return prepared.plan
    ? { ...prepared, report, plan: { ...prepared.plan, watch, carried } }
    : prepared;
}

/** The plan for a launch that cannot be judged, since the store is broken. */
export function planWithoutStore(request: LaunchRequest, command: RoutedCommand): Outcome {
  return complete(null, request, command, null, null);
}

type Outcome = { plan: LaunchPlan; refusal: null } | { plan: null; refusal: Refusal };

function unjudged(
  store: Store,
  request: LaunchRequest,
  command: RoutedCommand,
  summary: string,
  account: Account | null,
): PreparedLaunch {
  const place = { provider: request.provider.id, accountId: account?.id ?? null };
  const unchanged = { model: null, effort: null, ruleIds: [], retryAt: null, trace: [] };
  return {
    request,
    judgement: null,
    report: { outcome: "unchanged", ...place, ...unchanged, summary },
    news: null,
    ...complete(store, request, command, account, null),
  };
}

function complete(
  store: Store | null,
  request: LaunchRequest,
  command: RoutedCommand,
  account: Account | null | undefined,
  watch: Watch | null,
): Outcome {
  const { provider, invocation, stdin, delivery, losses, promptToType } = command;
  const args = store && account ? argsOn(store, account, invocation) : invocation.args;
  const found = programFor(store, request, { ...command, invocation: { ...invocation, args } });
  if (!found) return refused("not-installed", notInstalledMessage(provider));

  // The agent's own launches inherit its origin.
  const namesOrigin = request.origin !== "manual" || invocation.env.SPILLWAY_ORIGIN;
  const env = namesOrigin ? { ...found.env, SPILLWAY_ORIGIN: request.origin } : found.env;
  const preparations = [
    ...(store && account ? [() => shareSettings(store, account)] : []),
    ...(request.preparations ?? []),
    ...command.preparations,
  ];
  const start = { provider, program: found.program, invocation: { ...invocation, args, env } };
  return {
    plan: { ...start, preparations, stdin, delivery, watch, losses, promptToType },
    refusal: null,
  };
}

function refused(cause: Refusal["cause"], message: string): Outcome {
  return { plan: null, refusal: { cause, message } };
}
