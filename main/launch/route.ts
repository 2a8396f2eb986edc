import { join } from "node:path";
import {
  CannotFollow,
  type ModelChange,
  type ModelChoice,
  type PortableLaunch,
  type Rewrite,
} from "#main/providers/launch-syntax.ts";
import { providerOf } from "#main/providers/providers.ts";
import {
  accountIn,
  directoryNamedBy,
  directoryOf,
  environmentFor,
  programsOf,
  SWITCHED_OFF,
} from "#main/quota/accounts/accounts.ts";
import { shareSettings } from "#main/quota/accounts/shared-settings.ts";
import { modelsSetting } from "#main/quota/accounts/survey.ts";
import type { Store } from "#main/store/store.ts";
import type { AccountId, AccountState } from "#shared/quota/account.ts";
import type { ProviderId } from "#shared/quota/provider.ts";
import { targetOf } from "#shared/rules/actions.ts";
import type { LaunchProbe, Obstacle, Place, Step } from "#shared/rules/decision.ts";
import { fitEffort } from "#shared/rules/models.ts";
import { carryCustomizations, customizationsOf } from "./carry-customizations.ts";
import { deliveryOf } from "./delivery.ts";
import { hasToken, withoutKeys } from "./keys.ts";
import type { Task } from "./launch-request.ts";
import { commandOf, rewritten, type RoutedCommand } from "./routed-command.ts";
import type { StdinPlan } from "./stdin.ts";

/** Rewrites one command line along a decision's steps. It writes none of the user's files. */
export class Route implements LaunchProbe {
  readonly #store: Store;
  readonly #start: RoutedCommand;
  readonly #accounts: readonly AccountState[];
  readonly #task: Task | undefined;

  constructor(store: Store, start: RoutedCommand, accounts: readonly AccountState[], task?: Task) {
    this.#task = task;
    this.#store = store;
    this.#start = start;
    this.#accounts = accounts;
  }

  accountOn(id: ProviderId): AccountId | null {
    const { env } = this.#start.invocation;
    if (id !== this.#start.provider.id && hasToken(providerOf(id), this.#start.invocation))
      return null;
    const own = this.#accounts.filter(({ provider }) => provider === id);
    return accountIn(directoryNamedBy(providerOf(id), env), own, env)?.id ?? null;
  }

  obstacleOn(steps: readonly Step[]): Obstacle | null {
    const last = steps.at(-1);
    if (!last) return null;

    const { to, rule } = last;
    const provider = providerOf(to.provider);
    const isOff = this.#store.settings.get(SWITCHED_OFF).includes(provider.id);
    if (isOff || programsOf(this.#store, provider, this.#start.invocation.env).length === 0) {
      return { kind: "unavailable", provider: provider.id };
    }

    try {
      const { invocation } = this.follow(steps);
      const allowsPaid = rule && targetOf(rule.action)?.allowPaid;
      const command = provider.launch.read(invocation, directoryNamedBy(provider, invocation.env));
      return command?.ownSignIn?.kind === "key" && !allowsPaid
        ? { kind: "api-key", accountId: to.accountId ?? provider.name }
        : null;
    } catch (error) {
      if (error instanceof CannotFollow) return { kind: "cannot-follow", reason: error.message };
      throw error;
    }
  }

  follow(steps: readonly Step[]): RoutedCommand {
    const last = steps.at(-1);
    if (this.#task && last) return this.#taskAt(last.to, steps, this.#task);
    return steps.reduce((command, step) => this.#take(step, command), this.#start);
  }

  /** A task is not translated but said anew, to the CLI and the account where it lands. */
  #taskAt(to: Place, steps: readonly Step[], task: Task): RoutedCommand {
    const { provider: source, invocation: first } = this.#start;
    const provider = providerOf(to.provider);
    const crossing = steps.find((step) => step.to.provider !== source.id);

    const own = provider === source ? first.env : withoutKeys(provider, first);
    const account = this.#otherAccount(to, this.accountOn(provider.id));
    const said = task.commandFor(
      provider,
      account ? directoryOf(account, own) : directoryNamedBy(provider, own),
    );
    let blank = commandOf(provider, { ...first, args: said.args, env: { ...own, ...said.env } });
    if (crossing && task.usesTools) {
      // Its own flags are said anew, so only what the user has saved must follow.
      const { restrictions } = customizationsOf({
        provider: source,
        invocation: { ...first, args: [] },
      });
      const customizations = { restrictions, notes: [], extras: [] };
      const terms = {
        source,
        customizations,
        ruleId: crossing.rule?.id ?? null,
        isAccepted: accepts(crossing),
      };
      blank = rewritten(blank, carryCustomizations(this.#store, blank, terms));
    }
    const command = account ? redirect(this.#store, blank, account) : blank;
    return rewritten(command, provider.launch.withModel(command.invocation, to));
  }

  /** The account to switch to, if that place is not where the CLI would go by itself. */
  #otherAccount(
    { provider, accountId }: Place,
    current: AccountId | null,
  ): AccountState | undefined {
    if (accountId === current || providerOf(provider).accountModel !== "many") return undefined;
    return this.#accounts.find(({ id }) => id === accountId);
  }

  #take(step: Step, start: RoutedCommand): RoutedCommand {
    const { from, to } = step;
    const crosses = to.provider !== from.provider;
    let command = crosses ? this.#cross(step, start) : start;

    const account = this.#otherAccount(to, crosses ? this.accountOn(to.provider) : from.accountId);
    if (account) command = redirect(this.#store, command, account);

    const changed = (key: "model" | "effort"): string | null =>
      crosses || to[key] !== from[key] ? to[key] : null;
    const choice = { model: changed("model"), effort: changed("effort") };
    const fitted =
      (choice.model ?? choice.effort) ? this.#withFittedEffort(command, choice) : choice;
    return rewritten(command, command.provider.launch.withModel(command.invocation, fitted));
  }

  /** A decision knows neither the effort that the user has saved, nor the model saved in another CLI. */
  #withFittedEffort({ provider, invocation }: RoutedCommand, choice: ModelChoice): ModelChange {
    const now = provider.launch.read(invocation, directoryNamedBy(provider, invocation.env));
    const { models } = this.#store.settings.get(modelsSetting(provider.id));
    const model = choice.model ?? now?.model ?? null;
    const fit = (effort: string | null): string | null =>
      fitEffort(effort, { ...provider, models }, model);

    const possible = models.filter(({ id }) => model === null || id === model);
    const takesNoEffort = possible.length > 0 && possible.every(({ efforts }) => !efforts.length);
    const saved = now?.effort ? null : (now?.savedEffort ?? null);
    const unfitSaved = fit(saved) === saved ? null : saved;
    return { model: choice.model, effort: fit(choice.effort ?? unfitSaved), takesNoEffort };
  }

  #cross(step: Step, command: RoutedCommand): RoutedCommand {
    const { provider, invocation } = command;
    const earlier = command.departure ?? {
      source: provider,
      portable: provider.launch.toPortable(invocation, directoryNamedBy(provider, invocation.env)),
      customizations: customizationsOf(command),
      isAccepted: false,
    };
    const departure = { ...earlier, isAccepted: earlier.isAccepted || accepts(step) };
    const { portable, source } = departure;

    // From the launch's first environment, so that a redirect on the way does not linger.
    const target = providerOf(step.to.provider);
    const env = withoutKeys(target, this.#start.invocation);
    const rewrite = target.launch.fromPortable(portable, join(this.#store.folder, "scratch"), env);
    const spelled = rewritten(
      {
        ...commandOf(target, { ...invocation, env, cwd: portable.cwd }),
        stdin: invocation.terminal.stdin ? null : stdinPlan(portable, rewrite),
        delivery: deliveryOf(portable, source.id, target.id),
        losses: portable.losses ?? [],
        departure,
      },
      rewrite,
    );
    const terms = { ...departure, ruleId: step.rule?.id ?? null, worktree: portable.worktree };
    return rewritten(spelled, carryCustomizations(this.#store, spelled, terms));
  }
}

function accepts({ rule }: Step): boolean {
  return Boolean(rule && targetOf(rule.action)?.acceptTargetSettings);
}

function redirect(store: Store, command: RoutedCommand, account: AccountState): RoutedCommand {
  // First, since what the account still lacks decides the flags, and whether the launch can go.
  shareSettings(store, account);
  const { provider, invocation } = command;
  const directories = {
    from: directoryNamedBy(provider, invocation.env),
    to: directoryOf(account, invocation.env),
  };
  const rewrite = provider.launch.redirect?.(invocation, directories) ?? invocation;
  return rewritten(command, {
    ...rewrite,
    env: environmentFor(account, rewrite.env ?? invocation.env),
  });
}

function stdinPlan(
  { prompt, ignoresStdin }: PortableLaunch,
  { stdinIntoPrompt, closeSilentStdin = false }: Rewrite,
): StdinPlan | null {
  const command = { hasPrompt: prompt !== null, givesUpOnSilence: closeSilentStdin };
  if (ignoresStdin) return { ...command, goesTo: "nobody" };
  if (stdinIntoPrompt) return { ...command, goesTo: "prompt" };
  return closeSilentStdin ? { ...command, goesTo: "agent" } : null;
}
