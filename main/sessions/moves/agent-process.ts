import { attempt } from "es-toolkit";
import type { LaunchPlan } from "#main/launch/prepare.ts";
import type { BackgroundCommand } from "#main/providers/background-commands.ts";
import type {
  AgentState,
  Conversations,
  ConversationWatcher,
} from "#main/providers/conversations.ts";
import { CannotFollow, type Invocation } from "#main/providers/launch-syntax.ts";
import type { Provider } from "#main/providers/provider.ts";
import { directoryNamedBy } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import { hasEnded } from "#main/system/process-mark.ts";
import { system } from "#main/system/this-system.ts";
import type { AgentFacts } from "#shared/agents/next-step.ts";
import type { AccountId } from "#shared/quota/account.ts";
import type { LimitHit } from "#shared/quota/limit.ts";
import type { Place } from "#shared/rules/decision.ts";
import type { Origin } from "#shared/rules/vocabulary.ts";
import { SECOND } from "#shared/time.ts";
import type { HostedAgent } from "./hosted-agent.ts";
import { SystemAnswers } from "./system-answers.ts";
import type { UserTerminal } from "./user-terminal.ts";

/** What is the same wherever the conversation goes. */
export interface SessionContext {
  origin: Origin;
  /** Opens it on first use, so that a broken store is a warning and not the agent's end. */
  store: () => Store;
  terminal: UserTerminal;
}

export interface Start extends Pick<LaunchPlan, "provider" | "program" | "invocation"> {
  place: Place & { accountId: AccountId };
  promptToType?: string | null;
  /** The limit that cut its task short before it was restarted. */
  limit?: LimitHit | null;
}

const STAYS_LIVELY_FOR = 5 * SECOND;
/** A CLI that we cannot follow has started, if it runs for this long. */
const TIME_TO_FAIL = 5 * SECOND;

/** One CLI's time with the conversation, on one account. */
export class AgentProcess {
  readonly start: Start;
  readonly directory: string;
  readonly agent: HostedAgent;
  readonly watcher: ConversationWatcher;
  /** What `afresh` gave before the user could change anything. */
  readonly atStart: Invocation | null;
  /** As it was last seen. */
  state: AgentState | null = null;
  readonly #terminal: UserTerminal;
  readonly #answers = new SystemAnswers(() => this.#isLively());
  #promptToType: string | null;

  static async begin({ terminal }: SessionContext, start: Start): Promise<AgentProcess> {
    const { provider, program, invocation } = start;
    const conversations = (await provider.loadConversations?.()) ?? unfollowed(provider);
    const args = (await conversations.fitToVersion?.(program, invocation)) ?? invocation.args;
    const fitted = { ...start, invocation: { ...invocation, args } };
    return new AgentProcess(terminal, conversations, fitted);
  }

  private constructor(terminal: UserTerminal, conversations: Conversations, start: Start) {
    const { provider, program, invocation } = start;
    this.start = start;
    this.directory = directoryNamedBy(provider, invocation.env);
    this.#terminal = terminal;
    this.#promptToType = start.promptToType ?? null;
    this.watcher = conversations.watch({
      invocation,
      directory: this.directory,
      startedAt: Date.now(),
      processes: () => this.#answers.to("processes", () => this.agent.processes()),
      openFilesOf: (pid) =>
        this.#answers.to(`files of ${pid}`, () => system.processes.openFilesOf(pid)),
      messagesSent: () => this.agent.outbox.sent,
      screen: () => {
        const { inputBox, rows } = this.agent.screen;
        return inputBox === "unclear" ? null : { rows, hasDraft: inputBox === "text" };
      },
    });
    this.atStart = attempt(() => this.afresh())[1];
    this.agent = terminal.start({ ...invocation, program });
    process.title = provider.command;
  }

  /** With the model and effort that are in use now. */
  get place(): Start["place"] {
    const { place } = this.start;
    const { model, effort } = this.state ?? {};
    return { ...place, model: model ?? place.model, effort: effort ?? place.effort };
  }

  /** A command that would start it afresh as it now is. May throw `CannotFollow`. */
  afresh(): Invocation {
    const fresh = this.watcher.afresh?.();
    if (fresh) return fresh;
    throw new CannotFollow(`${this.start.provider.name}'s conversations cannot go to another CLI`);
  }

  backgroundCommands(): BackgroundCommand[] {
    const found = this.#answers.to("commands", () => this.watcher.backgroundCommands());
    return found.filter(({ pid }) => !hasEnded(pid));
  }

  look(): AgentFacts | null {
    const state = this.watcher.look();
    if (!state) return null;
    this.state = state;

    const { screen, outbox } = this.agent;
    outbox.follow(state, this.#terminal.isTyping ? null : screen.inputBox);
    const { limit } = this.start;
    const earlier = limit && state.promptedAt === 0 ? { kind: "limit" as const, ...limit } : null;
    return {
      ...this.#terminal.inputAt(state),
      isBusy: state.isBusy,
      outcome: state.outcome ?? earlier,
      hasBackgroundCommands: !state.isBusy && this.backgroundCommands().length > 0,
      continuesByItself: state.continuesByItself ?? false,
    };
  }

  /** Once the agent is ready, gives it its prompt and then the user's keys. */
  async attend(): Promise<void> {
    const { screen } = this.agent;
    if (!this.look() || screen.inputBox === "unclear") {
      if (!screen.isBlank) this.#terminal.releaseKeys();
      return;
    }

    const prompt = this.#promptToType;
    this.#promptToType = null;
    if (prompt !== null && this.state?.promptedAt === 0) await this.#terminal.send(prompt);
    this.#terminal.handOverTypedAhead();
  }

  #isLively(): boolean {
    const isAtWork = !this.state || this.state.isBusy;
    const activeAt = Math.max(this.#terminal.pressedAt, isAtWork ? this.agent.drewAt : 0);
    return Date.now() - activeAt < STAYS_LIVELY_FOR;
  }
}

/** For a CLI that takes a brief, and leaves no files by which to follow it. */
function unfollowed({ name }: Provider): Conversations {
  const atRest = { conversationId: null, isBusy: false, queued: 0, promptedAt: 0, outcome: null };
  return {
    watch: ({ startedAt }) => ({
      look: () => (Date.now() - startedAt < TIME_TO_FAIL ? null : atRest),
      backgroundCommands: () => [],
      resume() {
        throw new CannotFollow(`${name}'s agents cannot be moved`);
      },
    }),
  };
}
