import type { RunningAgent } from "#main/launch/running-agents.ts";
import { CannotFollow } from "#main/providers/launch-syntax.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import type { Wish } from "#shared/agents/asked-move.ts";
import {
  type Countdown,
  type Departure,
  limitOf,
  type NextStep,
  nextStep,
  type Situation,
} from "#shared/agents/next-step.ts";
import { messageOf } from "#shared/operations/errors.ts";
import type { AccountId } from "#shared/quota/account.ts";
import type { Facts } from "#shared/rules/decision.ts";
import {
  CONTINUE,
  endedWords,
  failedMoveWords,
  isCrossing,
  movedWords,
  refusedWords,
  waitingWords,
  wayBackWords,
} from "#shared/rules/move-words.ts";
import { HOUR, MINUTE, SECOND } from "#shared/time.ts";
import { refusalOf } from "../move-requests.ts";
import type { Ending } from "../supervisor.ts";
import type { AgentProcess, SessionContext } from "./agent-process.ts";
import { judgeMove } from "./judge-move.ts";
import { MoveReporter } from "./move-reporter.ts";
import { Move } from "./move.ts";
import { WayBack } from "./way-back.ts";

const LOOK_EVERY = SECOND / 2;
const TRY_AGAIN_AFTER = 30 * MINUTE;

/** Gathers the facts about a running agent, and carries out what `nextStep` makes of them. */
export class Mover {
  readonly #session: SessionContext;
  readonly #reporter: MoveReporter;
  readonly #wayBack = new WayBack();
  readonly #barred = new Map<AccountId, { until: number; why: "left" | "failed" }>();
  /** Why the conversation could not follow to an account, for as long as that is not tried again. */
  readonly #refusals = new Map<AccountId, string>();
  #current: AgentProcess;
  /** The agent that had the conversation before the latest hand-over. */
  #left: AgentProcess | null = null;
  #trial: Move | null = null;
  #request: RunningAgent["request"];
  #countdown: Countdown | null = null;
  #offer: { line: string; at: number } | null = null;
  #hasMoved = false;

  constructor(session: SessionContext, first: AgentProcess) {
    this.#session = session;
    this.#reporter = new MoveReporter(session);
    this.#current = first;
  }

  async run(): Promise<Ending> {
    for (;;) {
      while (await this.#current.agent.runsFor(LOOK_EVERY))
        await this.#takeStep().catch((error: unknown) => this.#reporter.warn(error));

      const ending = await this.#current.agent.ended;
      const trial = this.#trial;
      const wasQuit = this.#current.state && (trial?.isReported || ending.code === 0);
      if (!trial || wasQuit || this.#session.terminal.isEnding) return ending;
      await this.#goBack(trial, `it ended with ${ending.signal ?? `code ${ending.code}`}`);
    }
  }

  async #takeStep(): Promise<void> {
    const { situation, facts } = await this.#gather();
    if (this.#session.terminal.isEnding || this.#current.agent.ending) return;

    const step = nextStep(situation);
    this.#show(step, facts);
    switch (step.kind) {
      case "stay":
      case "wait":
      case "wait-for-room":
        return;
      case "count-down":
        this.#countdown = step.countdown;
        return;
      case "continue":
        return this.#continue();
      case "move":
      case "hand-over":
        return this.#move(step.departure, facts);
      case "confirm":
        return this.#confirm();
      case "go-back":
        if (this.#trial && !step.after) await this.#goBack(this.#trial, "its first turn failed");
        return;
      case "offer-way-back":
        return this.#offerWayBack(facts);
    }
  }

  async #gather(): Promise<{ situation: Situation; facts: Facts }> {
    const { store, origin } = this.#session;
    const current = this.#current;
    await current.attend();
    await this.#wayBack.follow(current);

    const { state, place, start } = current;
    const limit = limitOf(state);
    if (limit) new ScanRecords(store().db).noteLimit(place.accountId, limit);
    if (this.#trial?.isReported && state?.outcome && state.outcome.kind !== "failed")
      this.#trial = null;
    // The request that a move on trial serves stays with it.
    const isServing = this.#trial?.isReported === false;
    if (!isServing) this.#request = this.#reporter.request();

    const { facts, decision, asked } = await judgeMove(
      store(),
      {
        ...start,
        place,
        origin,
        afresh: () => current.afresh(),
        barred: this.#barred,
        refusals: this.#refusals,
      },
      { wish: isServing ? null : this.#wish(), home: this.#wayBack.origin?.provider },
    );
    this.#wayBack.judge(current, facts);
    if (asked?.obstacle) this.#reporter.answer(this.#request, refusalOf(asked, facts));

    const situation = {
      now: Date.now(),
      // Judging takes time, in which a turn may have begun.
      agent: current.look(),
      decision,
      asked: asked?.departure ?? null,
      trial: this.#trial,
      countdown: this.#countdown,
      hasMoved: this.#hasMoved,
      hasNewWayBack: this.#wayBack.isNew,
    };
    return { situation, facts };
  }

  /** The way back leads to the account that it left, under the settings that it began with. */
  #wish(): Wish | null {
    const wish = this.#request?.wish;
    const { home } = this.#wayBack;
    if (!wish || wish.provider !== home?.provider) return wish ?? null;
    const accountId = wish.accountId ?? (home.hasRoom ? home.accountId : null);
    const left = this.#left?.place.provider === wish.provider ? this.#left.place : null;
    return {
      ...wish,
      accountId,
      model: wish.model ?? left?.model ?? null,
      acceptTargetSettings: true,
    };
  }

  #show(step: NextStep, facts: Facts): void {
    const { terminal } = this.#session;
    const { place, state } = this.#current;
    const waitingFor = waitingWords(step, facts);
    const { home } = this.#wayBack;
    const offer =
      home?.hasRoom && this.#offer && terminal.pressedAt < this.#offer.at ? this.#offer.line : null;
    // A CLI that we have just started speaks for itself, and its start is no answer to a request.
    const isArriving = this.#trial !== null && !state;
    terminal.banner?.setStatus(isArriving ? null : (waitingFor ?? offer));

    const watched = { conversationId: state?.conversationId ?? null, waitingFor, home };
    this.#reporter.list({ ...place, watched });
    if (waitingFor === null || isArriving) return;
    if (step.kind === "wait" && !step.departure.reason)
      this.#reporter.answer(this.#request, { outcome: "waiting", summary: waitingFor });
    if ("stranding" in step && step.stranding)
      this.#reporter.stranded(step.stranding, { summary: waitingFor, place });
  }

  async #move(departure: Departure, facts: Facts): Promise<void> {
    const { terminal } = this.#session;
    const old = this.#current;
    const before = old.state;
    if (departure.reason) this.#request = null;

    const move = new Move(this.#session, { old, left: this.#left }, departure, facts);
    terminal.keepKeys();
    try {
      await move.prepare();
    } catch (error) {
      return this.#refuse(departure, error, facts);
    }

    // A scheduled task or a finished command can begin a turn with no key pressed.
    const agent = old.look();
    const isAtRest = agent && !agent.isBusy && !agent.hasQueue;
    const isAsItWas = isAtRest && old.state?.promptedAt === before?.promptedAt;
    if (!isAsItWas || old.agent.ending) return move.abandon();
    await move.leave();
    if (terminal.isEnding) return move.abandon();

    try {
      this.#current = await move.arrive();
      this.#trial = move;
    } catch (error) {
      await this.#goBack(move, messageOf(error));
    }
  }

  #refuse({ to, reason: byRule }: Departure, error: unknown, facts: Facts): void {
    const reason = messageOf(error);
    if (byRule) {
      this.#refusals.set(to.id, reason);
      // Anything else, such as a busy store, soon passes.
      const pause = error instanceof CannotFollow ? MINUTE : 2 * SECOND;
      setTimeout(() => this.#refusals.delete(to.id), pause).unref();
    }
    const summary = refusedWords({ kind: "cannot-follow", reason }, facts);
    this.#reporter.answer(this.#request, { outcome: "failed", summary });
  }

  #confirm(): void {
    const move = this.#trial;
    if (!move) return;
    const { departure, facts, losses, ended, old } = move;
    const { reason } = departure;
    move.isReported = true;
    this.#hasMoved = true;
    if (isCrossing(departure)) this.#left = old;
    if (reason)
      this.#barred.set(old.place.accountId, {
        until: reason.clearsAt ?? Date.now() + HOUR,
        why: "left",
      });

    const moved = movedWords(departure, facts, losses);
    const summary = moved + endedWords(ended);
    const onScreen = moved + endedWords(ended, { withNames: true });
    const { place } = this.#current;
    this.#reporter.list({ ruleIds: reason ? [reason.rule.id] : [] });
    this.#reporter.tell(isCrossing(departure) ? "handed-over" : "moved", {
      summary,
      onScreen,
      place,
      reason,
    });
    this.#reporter.answer(this.#request, { outcome: "done", summary });
  }

  async #goBack(move: Move, cause: string): Promise<void> {
    const { terminal } = this.#session;
    const { departure, facts, old } = move;
    const failed = this.#current === old ? null : this.#current;
    this.#trial = null;
    await terminal.clear();
    if (terminal.isEnding) return;

    this.#barred.delete(old.place.accountId);
    this.#barred.set(departure.to.id, { until: Date.now() + TRY_AGAIN_AFTER, why: "failed" });
    terminal.say(failedMoveWords(departure, { cause, fate: "returning" }, facts));
    const { back, isWhole } = (await move.goBack(failed).catch(() => null)) ?? {};
    this.#current = back ?? this.#current;
    while (back && !back.state && (await back.agent.runsFor(LOOK_EVERY))) await back.attend();

    const backFate = isWhole ? "back" : "back-without-turns";
    const fate = back?.state ? backFate : "ended";
    const summary = failedMoveWords(departure, { cause, fate }, facts) + endedWords(move.ended);
    if (fate === "ended") terminal.say(summary);
    this.#reporter.list({ ruleIds: [] });
    this.#reporter.tell("failed", { summary, place: old.place, reason: departure.reason });
    if (!move.isReported) this.#reporter.answer(this.#request, { outcome: "failed", summary });
  }

  async #continue(): Promise<void> {
    const { agent, place } = this.#current;
    if (this.#countdown) this.#countdown = { ...this.#countdown, isOver: true };

    // No key has been pressed since the limit, so a menu that is open is the CLI's own, about that.
    if (agent.screen.inputBox === "unclear") {
      agent.write("\x1B");
      await agent.comesToShow("empty");
    }
    if (await this.#session.terminal.send(CONTINUE))
      this.#reporter.tell("continued", {
        summary: "The limit has reset, and this agent was told to continue.",
        place,
      });
    else
      this.#reporter.tell("stuck", {
        summary: "The limit has reset, but this agent took no message. Tell it to continue.",
        place,
      });
  }

  #offerWayBack(facts: Facts): void {
    const { home } = this.#wayBack;
    if (!home) return;
    this.#wayBack.markOffered();
    const summary = wayBackWords(home, facts);
    this.#offer = { line: summary, at: Date.now() };
    this.#reporter.tell("way-back", { summary, place: this.#current.place });
  }
}
