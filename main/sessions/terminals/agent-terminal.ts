import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type IPty, spawn } from "@lydell/node-pty";
import { terminalCommand } from "#main/launch/agent-command.ts";
import { hostEnvironment } from "#main/launch/host-environment.ts";
import { folderOf } from "#main/projects/projects.ts";
import type { Store } from "#main/store/store.ts";
import { descendantsOf } from "#main/system/process-tree.ts";
import { AS_NODE, sendSignal } from "#main/system/processes.ts";
import { EXIT_ONCE_READ, onOutput } from "#main/system/pty-output.ts";
import { terminalRuntime } from "#main/system/runtimes.ts";
import { system } from "#main/system/this-system.ts";
import type { SavedAgent } from "#shared/agents/definitions.ts";
import { SECOND } from "#shared/time.ts";
import { TerminalBuffer } from "./terminal-buffer.ts";

const FIRST_SIZE = { cols: 100, rows: 30 };
const GRACE = 3 * SECOND;

/** Ctrl-C and Ctrl-\ reach the shell too, and are not meant for it. */
const SHELL_SCRIPT = `trap : INT QUIT; "$@"; code=$?; ${EXIT_ONCE_READ}`;

/** `spillway run` in a pty: the same gate, and the same moves, as in the user's own terminal. */
export class AgentTerminal {
  readonly agent: SavedAgent;
  readonly folder: string;
  readonly screen: TerminalBuffer;
  readonly ended: Promise<void>;
  /** Null while it runs. */
  exitCode: number | null = null;
  readonly #pty: IPty;
  #pid: number | undefined;

  constructor(store: Store, agent: SavedAgent) {
    this.agent = agent;
    this.folder = folderOf(store.db, agent.projectId);
    const { provider, invocation, preparations } = terminalCommand(store, agent, {
      env: hostEnvironment(store, "manual"),
      cwd: this.folder,
    });
    for (const prepare of preparations) prepare();

    const pin = agent.accountId === null ? [] : ["--account", agent.accountId];
    const run = [join(store.cliFolder, "spillway.cjs"), "run", "--movable", ...pin];
    const args = [...run, "--", provider.command, ...invocation.args];
    const command: [string, string[]] = system.isPosix
      ? ["/bin/sh", ["-c", SHELL_SCRIPT, "sh", process.execPath, ...args]]
      : [terminalRuntime(store.env), args];
    const pty = spawn(...command, {
      ...FIRST_SIZE,
      name: "xterm-256color",
      cwd: this.folder,
      env: { ...invocation.env, ...AS_NODE, COLORTERM: "truecolor" },
    });
    this.#pty = pty;
    this.screen = new TerminalBuffer(
      { write: (text) => this.type(text), pause: () => pty.pause(), resume: () => pty.resume() },
      FIRST_SIZE,
    );

    onOutput(pty, (text) => this.screen.draw(text));
    this.ended = new Promise((resolve) => {
      pty.onExit(({ exitCode }) => {
        this.exitCode = exitCode;
        resolve();
      });
    });
  }

  /** Of `spillway run`, once the shell has started it. */
  get pid(): number {
    if (system.isPosix && this.exitCode === null) this.#pid ??= descendantsOf(this.#pty.pid, 1)[0];
    return this.#pid ?? this.#pty.pid;
  }

  type(text: string): void {
    if (this.exitCode === null) this.#pty.write(text);
  }

  resize(columns: number, rows: number): void {
    this.screen.resize(columns, rows);
    if (this.exitCode === null) this.#pty.resize(columns, rows);
  }

  /** Hangs up, as closing any terminal does, and then insists. */
  async close(): Promise<void> {
    if (this.exitCode !== null) return;
    if (system.isPosix) sendSignal(this.pid, "SIGHUP");
    else this.#pty.kill();
    await Promise.race([this.ended, sleep(GRACE, null, { ref: false })]);
    if (system.isPosix) sendSignal(-this.#pty.pid, "SIGKILL");
    await this.ended;
  }
}
