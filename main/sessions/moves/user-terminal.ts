import { spawnSync } from "node:child_process";
import type { AgentState } from "#main/providers/conversations.ts";
import type { AgentFacts } from "#shared/agents/next-step.ts";
import { SECOND } from "#shared/time.ts";
import type { AgentCommand } from "../supervisor.ts";
import { Banner } from "./banner.ts";
import { HostedAgent, type TerminalSize } from "./hosted-agent.ts";
import { asPaste, hasKeyPress, hasSendKey, isCtrlC, terminalAnswers, typedText } from "./keys.ts";

const FORWARDED = ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGUSR1", "SIGUSR2"] as const;

/** Someone who typed this recently is still at it. */
const PAUSE_IN_TYPING = 1.5 * SECOND;

const MAX_ENTERS = 10;

/** An agent that is ended leaves on its key, mouse, focus and paste reports, and hides the cursor. */
const PLAIN_MODES =
  "\x1B[=0u\x1B[>4m\x1B[?1000;1002;1003;1004;1006;2004;2026;2031l\x1B[?25h\x1B[0m";
const LEAVE_FULL_SCREEN = `${PLAIN_MODES}\x1B[?1049l`;
const WHOLE_SCREEN_SCROLLS = "\x1B7\x1B[r\x1B8";

/** The terminal that we were started in. It shows one hosted agent after another. */
export class UserTerminal {
  /** We were told to end, so an agent that ends must not be replaced. */
  isEnding = false;
  /** When the user last pressed a key at this agent. */
  pressedAt = 0;
  banner: Banner | null = null;
  #agent: HostedAgent | null = null;
  #typedAt = 0;
  #isKeepingKeys = false;
  #typedAhead = "";
  /** The letters typed since the last key that sends. */
  #draft = "";

  constructor() {
    this.#takeKeys();
    process.stdin.setEncoding("utf8").on("data", (input: string) => this.#onInput(input));
    // A closed terminal also sends SIGHUP, which reaches the agent.
    for (const stream of [process.stdin, process.stdout]) stream.on("error", () => {});
    process.stdout.on("resize", () => this.#agent?.resize(sizeOfTerminal()));
    for (const signal of FORWARDED) {
      process.on(signal, () => {
        this.isEnding ||= signal === "SIGTERM" || signal === "SIGHUP";
        // A terminal hangs up on the whole job. A launcher may die of it and tell its child nothing.
        this.#agent?.signal(signal, signal === "SIGHUP" ? "group" : "agent");
      });
    }
  }

  get isTyping(): boolean {
    return Date.now() - this.#typedAt < PAUSE_IN_TYPING;
  }

  start(command: AgentCommand): HostedAgent {
    this.pressedAt = 0;
    this.#draft = "";
    this.#agent = new HostedAgent(command, sizeOfTerminal(), {
      show: (output) => {
        show(output);
        this.banner?.afterOutput();
      },
      onSuspended: () => this.#suspendAlong(),
    });
    this.banner = new Banner(this.#agent.screen);
    return this.#agent;
  }

  /** What the user types from now on is kept, for this agent or the next. */
  keepKeys(): void {
    this.#isKeepingKeys = true;
  }

  /** Ends the agent. */
  async clear(): Promise<void> {
    const isFullScreen = this.#agent?.screen.isFullScreen;
    // One that ended by itself took its input box with it.
    if (this.#agent?.ending) this.#typedAhead = this.#draft + this.#typedAhead;
    this.#draft = "";
    this.keepKeys();
    this.banner?.close();
    await this.#agent?.stop();
    show(`${isFullScreen ? LEAVE_FULL_SCREEN : "\r\n\x1B[J"}${PLAIN_MODES}${WHOLE_SCREEN_SCROLLS}`);
  }

  /** The new agent has drawn something, perhaps a question. Someone still typing has not read it. */
  releaseKeys(): void {
    this.#isKeepingKeys &&= this.isTyping;
  }

  /** Call it once the agent shows its input box: blind keys must not answer a question. */
  handOverTypedAhead(): void {
    this.#isKeepingKeys = false;
    const text = this.#typedAhead.replace(/\n+$/, "");
    this.#typedAhead = "";
    if (text) this.#type(asPaste(text));
  }

  /**
   * Sends a message in the user's place, unless they have begun their own. Their keys wait.
   * Returns whether it was sent.
   */
  async send(message: string): Promise<boolean> {
    const agent = this.#agent;
    if (agent?.screen.inputBox !== "empty" || (!this.#isKeepingKeys && this.isTyping)) return false;

    this.keepKeys();
    agent.write(asPaste(message));
    // A blind Enter could answer a question. A CLI that is still loading may drop one.
    for (let tries = 0; tries < MAX_ENTERS && (await agent.comesToShow("text")); tries++) {
      agent.write("\r");
      await agent.comesToShow("empty", 2 * SECOND);
      if (!this.#showsDraft()) return !agent.ending;
    }
    return false;
  }

  /** What the user has typed or chosen, and would lose if the agent were ended now. */
  inputAt({
    isRecorded = true,
    promptedAt,
    outcome,
    queued,
  }: AgentState): Pick<AgentFacts, "hasDraft" | "hasQueue" | "hasUnrecordedChoice" | "pressedAt"> {
    const recordedAt = outcome?.kind === "limit" ? outcome.at : promptedAt;
    const box = this.#agent?.screen.inputBox;
    // A menu may hide the box, and a message that was begun during the turn.
    const mayBeHidden = box === "unclear" && this.#typedAt > promptedAt;
    return {
      hasDraft: this.isTyping || box === "text" || mayBeHidden,
      hasQueue: queued > 0 || this.#agent?.outbox.isEmpty === false,
      hasUnrecordedChoice: !isRecorded && this.pressedAt > recordedAt,
      pressedAt: this.pressedAt,
    };
  }

  /** A line between two agents. */
  say(line: string): void {
    show(`${line}\r\n`);
  }

  close(): void {
    this.banner?.close();
    if (this.#typedAhead.trim())
      this.say(`Typed during the move: ${this.#typedAhead.replaceAll("\n", " ")}`);
    for (const signal of FORWARDED) process.removeAllListeners(signal);
    process.stdin.setRawMode(false);
  }

  #onInput(input: string): void {
    if (!this.#isKeepingKeys) return this.#type(input);
    this.#note(input);
    this.#typedAhead = typedText(input, this.#typedAhead);
    // Ctrl-C is the way out of an agent that hangs before it has drawn anything.
    this.#agent?.write(isCtrlC(input) ? input : terminalAnswers(input));
  }

  #type(input: string): void {
    this.#note(input);
    this.#draft = typedText(input, this.#draft);
    const agent = this.#agent;
    if (!agent) return;

    const { inputBox, holdsCommand } = agent.screen;
    if (hasSendKey(input)) {
      const isCommand = holdsCommand || /^\s*[/!][\w:-]*(\s|$)/.test(this.#draft);
      const isMessage = inputBox === "text" || (this.isTyping && this.#draft.trim() !== "");
      if (isMessage && !isCommand) agent.outbox.add(Date.now());
      this.#draft = "";
    }
    agent.write(input);
  }

  #note(input: string): void {
    if (hasKeyPress(input)) this.pressedAt = Date.now();
    if (typedText(input).trim()) this.#typedAt = Date.now();
  }

  #showsDraft(): boolean {
    return this.#agent?.screen.inputBox === "text";
  }

  #takeKeys(): void {
    process.stdin.setRawMode(true);
    // Node's raw mode still rewrites line feeds, and the agent's own terminal has done that.
    spawnSync("/bin/stty", ["-opost"], { stdio: ["inherit", "ignore", "ignore"] });
  }

  #suspendAlong(): void {
    process.stdin.setRawMode(false);
    // This returns at `fg`, or at once where there is no shell to return to.
    process.kill(0, "SIGTSTP");
    this.#takeKeys();
    this.#agent?.resize(sizeOfTerminal());
    this.#agent?.continue();
  }
}

function show(output: string): void {
  process.stdout.write(output);
}

function sizeOfTerminal(): TerminalSize {
  return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}
