import { isDeepStrictEqual } from "node:util";
import { attempt } from "es-toolkit";
import { noteStart } from "#main/launch/agent-starts.ts";
import type { LaunchPlan } from "#main/launch/prepare.ts";
import { makeReady } from "#main/launch/start.ts";
import { sendSignal } from "#main/system/processes.ts";
import { ruleFor } from "#shared/agents/asked-move.ts";
import { type Departure, limitOf, type Trial } from "#shared/agents/next-step.ts";
import type { Account } from "#shared/quota/account.ts";
import type { LimitHit } from "#shared/quota/limit.ts";
import { asLaunchRule } from "#shared/rules/actions.ts";
import type { Facts } from "#shared/rules/decision.ts";
import {
  CONTINUE,
  endedWords,
  isCrossing,
  movingWords,
  TAKE_OVER,
} from "#shared/rules/move-words.ts";
import { AgentProcess, type SessionContext } from "./agent-process.ts";
import { discard, planHandOver, planResume, type Source } from "./next-start.ts";

/** One attempt to take a running agent's conversation to another account or CLI. */
export class Move implements Trial {
  readonly departure: Departure;
  readonly facts: Facts;
  readonly old: AgentProcess;
  /** The background commands that the restart ends. */
  readonly ended: string[];
  awaitsAnswer = false;
  isReported = false;
  losses: readonly string[] = [];
  readonly #session: SessionContext;
  /** The agent that had the conversation before it went to the old one's CLI. */
  readonly #left: AgentProcess | null;
  readonly #limit: LimitHit | null;
  #prepared: { plan: LaunchPlan; source: Source | null } | null = null;

  constructor(
    session: SessionContext,
    { old, left }: { old: AgentProcess; left: AgentProcess | null },
    departure: Departure,
    facts: Facts,
  ) {
    this.#session = session;
    this.#left = left;
    this.#limit = limitOf(old.look());
    this.old = old;
    this.departure = departure;
    this.facts = facts;
    this.ended = old.backgroundCommands().map(({ text }) => text);
  }

  /** All that can be done while the old agent still runs. If this throws, nothing has changed. */
  async prepare(): Promise<LaunchPlan> {
    const { to, step } = this.departure;
    const source = isCrossing(this.departure) ? sourceOf(this.old) : null;
    const ended = endedWords(this.ended, { withNames: true });
    const prompt = this.#limit && (source ? TAKE_OVER : CONTINUE) + ended;
    const plan = await (source
      ? planHandOver(this.#session, source, step, { prompt, left: this.#left })
      : planResume(this.#session, this.old, to, prompt));
    this.#prepared = { plan, source };
    return plan;
  }

  abandon(): void {
    if (this.#prepared) discard(this.#prepared.plan);
    this.#prepared = null;
  }

  /** Ends the old agent, and what it left running. */
  async leave(): Promise<void> {
    const commands = this.old.backgroundCommands();
    await this.#session.terminal.clear();
    // Codex ends only the shell of a command, and a server would keep its port.
    for (const { pid } of commands) sendSignal(-pid, "SIGTERM");
  }

  async arrive(): Promise<AgentProcess> {
    const { departure, facts } = this;
    this.#session.terminal.say(movingWords(departure, facts));

    // Claude writes its permission mode down as it exits.
    const known = this.#prepared;
    const isCurrent = known?.source && isDeepStrictEqual(known.source.fresh, this.old.afresh());
    if (!isCurrent) this.abandon();
    const plan = isCurrent ? known.plan : await this.prepare();

    this.losses = plan.losses;
    this.awaitsAnswer = this.#limit !== null && plan.provider.loadConversations !== undefined;
    return this.#begin(plan, { ...departure.step.to, accountId: departure.to.id }, null);
  }

  /** Starts the agent where it was. `failed` is the one that did not work out, if it started. */
  async goBack(failed: AgentProcess | null): Promise<{ back: AgentProcess; isWhole: boolean }> {
    const home = this.facts.accounts.find(({ id }) => id === this.old.place.accountId);
    if (!home) throw new Error("Its account has been removed.");

    // What the user sent there is only in the new copy.
    const hasNewTurns = isCrossing(this.departure) ? failed?.agent.outbox.sent : failed?.state;
    const whole =
      failed && hasNewTurns ? await this.#planReturn(failed, home).catch(() => null) : null;
    if (!hasNewTurns) this.abandon();
    const plan = whole ?? (await planResume(this.#session, this.old, home, null));
    const isWhole = whole !== null || !failed?.agent.outbox.sent;
    return { back: await this.#begin(plan, this.old.place, this.#limit), isWhole };
  }

  async #planReturn(failed: AgentProcess, home: Account): Promise<LaunchPlan> {
    if (!isCrossing(this.departure)) return planResume(this.#session, failed, home, null);

    const { place } = this.old;
    const wish = { ...place, acceptTargetSettings: true };
    const rule = asLaunchRule(ruleFor(failed.place, wish, this.facts));
    const step = { rule, from: failed.place, to: place, gauge: null };
    return planHandOver(this.#session, sourceOf(failed), step, { prompt: null, left: this.old });
  }

  #begin(
    plan: LaunchPlan,
    place: AgentProcess["place"],
    limit: LimitHit | null,
  ): Promise<AgentProcess> {
    makeReady(plan);
    // A store that cannot be written must not cost the user their agent.
    attempt(() => noteStart(this.#session.store().db, plan, place.accountId));
    return AgentProcess.begin(this.#session, { ...plan, place, limit });
  }
}

function sourceOf(agent: AgentProcess): Source {
  const conversationId = agent.state?.conversationId ?? null;
  return {
    provider: agent.start.provider,
    fresh: agent.afresh(),
    atStart: agent.atStart,
    conversationId,
  };
}
