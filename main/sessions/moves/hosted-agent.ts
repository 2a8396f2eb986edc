import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { type IPty, spawn } from "@lydell/node-pty";
import { hasEnded } from "#main/system/process-mark.ts";
import { descendantsOf } from "#main/system/process-tree.ts";
import { sendSignal } from "#main/system/processes.ts";
import { EXIT_ONCE_READ, onOutput, TELL_AND_STOP } from "#main/system/pty-output.ts";
import { system } from "#main/system/this-system.ts";
import { SECOND } from "#shared/time.ts";
import type { AgentCommand, Ending } from "../supervisor.ts";
import type { InputBox } from "./input-box.ts";
import { Outbox } from "./outbox.ts";
import { ScreenCopy } from "./screen-copy.ts";

/**
 * The system ignores Ctrl-Z for a program with no shell above it in its terminal. This is that
 * shell: it tells us when the agent stops, and brings it back when we continue. It has no loop,
 * since bash leaves one when a job in it is suspended.
 */
const JOB_CONTROL = `set -m
follow() {
  code=$?
  if [ $code -gt 128 ] && kill -0 %1 2>/dev/null; then ${TELL_AND_STOP}; fg >/dev/null; follow; fi
}
"$@"
follow
${EXIT_ONCE_READ}`;

/** Another tool's wrapper, the CLI's launcher, the CLI. */
const MAX_WRAPPERS = 4;
const TIME_TO_EXIT = 3 * SECOND;
const TIME_TO_REACT = 10 * SECOND;

export interface TerminalSize {
  columns: number;
  rows: number;
}

export interface Host {
  show: (output: string) => void;
  /** Call `continue` to bring the agent back. */
  onSuspended: () => void;
  shell?: string;
}

/** An agent in a terminal of our own, so that it can be replaced and the user's stays open. */
export class HostedAgent {
  readonly screen: ScreenCopy;
  readonly outbox = new Outbox();
  readonly ended: Promise<Ending>;
  ending: Ending | null = null;
  drewAt = 0;
  readonly #pty: IPty;
  readonly #atEnd = new AbortController();
  #show: ((output: string) => void) | null;

  constructor(
    { program, args, env, cwd }: AgentCommand,
    { columns, rows }: TerminalSize,
    { show, onSuspended, shell = "/bin/sh" }: Host,
  ) {
    this.#show = show;
    this.screen = new ScreenCopy(columns, rows);
    this.#pty = spawn(shell, ["-c", JOB_CONTROL, "sh", program, ...args], {
      cols: columns,
      rows,
      env,
      cwd,
    });
    const draw = (output: string): void => {
      this.drewAt = Date.now();
      this.#show?.(output);
      // The agent waits for our copy of its screen, so a flood cannot pile up here.
      this.#pty.pause();
      this.screen.write(output, () => this.#pty.resume());
    };
    onOutput(this.#pty, draw, () => void this.#onceStopped(onSuspended));
    this.ended = new Promise((resolve) => {
      this.#pty.onExit(({ exitCode, signal }) => {
        this.ending = endingOf(exitCode, signal);
        this.#atEnd.abort();
        resolve(this.ending);
      });
    });
  }

  /** Waits this long, or until it ends. */
  async runsFor(ms: number): Promise<boolean> {
    return sleep(ms, true, { signal: this.#atEnd.signal }).catch(() => false);
  }

  /** Waits for its input box to be so. False if it ends, or takes too long. */
  async comesToShow(box: InputBox, within = TIME_TO_REACT): Promise<boolean> {
    const deadline = Date.now() + within;
    while (this.screen.inputBox !== box) {
      if (Date.now() > deadline || !(await this.runsFor(SECOND / 20))) return false;
    }
    return true;
  }

  processes(): number[] {
    return this.ending ? [] : descendantsOf(this.#pty.pid, MAX_WRAPPERS);
  }

  write(input: string): void {
    if (!this.ending) this.#pty.write(input);
  }

  resize({ columns, rows }: TerminalSize): void {
    if (this.ending) return;
    this.#pty.resize(columns, rows);
    this.screen.resize(columns, rows);
  }

  continue(): void {
    this.#pty.kill("SIGCONT");
  }

  signal(signal: NodeJS.Signals, reach: "agent" | "group" = "agent"): void {
    if (this.ending) return;
    const [agent = this.#pty.pid] = descendantsOf(this.#pty.pid, 1);
    sendSignal(reach === "group" ? -agent : agent, signal);
  }

  /** Ends it, so that it spends nothing more. Its farewell names the old account, and is not shown. */
  async stop(): Promise<void> {
    this.#show = null;
    const signalled = (this.ending ? [] : descendantsOf(this.#pty.pid, 2)).filter(
      (pid) => !system.processes.statusOf(pid).leadsSession,
    );
    const deadline = Date.now() + TIME_TO_EXIT;
    this.signal("SIGTERM", "group");
    if (await this.runsFor(TIME_TO_EXIT)) this.signal("SIGKILL", "group");
    await this.ended;
    // A launcher ends at once, while the program behind it still writes its conversation down.
    while (!signalled.every(hasEnded) && Date.now() < deadline) await sleep(SECOND / 50);
  }

  /** The shell tells us just before it stops, and would miss a signal to continue until then. */
  async #onceStopped(listener: () => void): Promise<void> {
    while (!system.processes.statusOf(this.#pty.pid).isStopped)
      if (!(await this.runsFor(SECOND / 100))) return;
    listener();
  }
}

function endingOf(code: number, signalNumber: number | undefined): Ending {
  const [signal] = Object.entries(constants.signals).find(([, n]) => n === signalNumber) ?? [];
  return signal ? { code: null, signal: signal as NodeJS.Signals } : { code, signal: null };
}
