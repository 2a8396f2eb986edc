import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { fstatSync } from "node:fs";
import { constants } from "node:os";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Delivery } from "#main/launch/delivery.ts";
import { SILENT_STDIN_WAIT, type StdinPlan, withPipedInput } from "#main/launch/stdin.ts";
import type { Watch } from "#main/launch/watch.ts";
import { type Installation, openStore } from "#main/store/store.ts";
import { reportFailure } from "#main/system/background-task.ts";
import { currentFolder, type Env } from "#main/system/environment.ts";
import { onSuspended } from "#main/system/process-tree.ts";
import { spawnProgram } from "#main/system/spawn-program.ts";
import { system } from "#main/system/this-system.ts";
import { SECOND } from "#shared/time.ts";
import { furtherStdio } from "./descriptors.ts";

const PIPES_CLOSE_WITHIN = 2 * SECOND;

export interface AgentCommand {
  program: string;
  args: readonly string[];
  env: Env;
  cwd: string;
  stdin?: StdinPlan | null;
  delivery?: Delivery | null;
  /** For when our own stdout carries JSON. */
  stdoutToStderr?: boolean | undefined;
}

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** Stays between an agent and its caller until it ends, then ends the same way. */
export async function supervise(
  planned: AgentCommand,
  watch: Watch | null,
  installation: Installation,
): Promise<never> {
  const worktree = planned.delivery?.worktree;
  if (worktree) await (await import("./delivery.ts")).makeWorktree(worktree, planned);
  const command = { ...planned, cwd: worktree?.folder ?? planned.cwd };

  // tmux and others name a window after the program in its foreground. macOS would give
  // the app's own runtime a Dock icon for it.
  if (!(system.hasDock && process.versions.electron)) process.title = basename(command.program);
  if (watch?.kind === "moves") {
    const { runMovable } = await import("./moves/run-movable.ts");
    return endAs(await runMovable(installation, watch.launch, command));
  }

  if (watch?.kind === "limits") {
    const { runHeadless } = await import("./headless/run-headless.ts");
    return endAs(await runHeadless(installation, watch.launch, command));
  }

  const ending = await runAgent(command);
  if (watch && ending.code) {
    await import("#main/launch/limits.ts")
      .then(({ readAfterFailure }) => readAfterFailure(openStore(installation), watch.accountId))
      .catch(reportFailure);
  }
  return endAs(ending);
}

/** Each takes one of the agent's streams, in place of the caller. */
interface Readers {
  stdout?: (piece: string) => void;
  stderr?: (piece: string) => void;
}

/** Runs an agent on this process's own streams, as if we were not between it and its caller. */
export async function runAgent(command: AgentCommand, readers: Readers = {}): Promise<Ending> {
  const { program, env, cwd, stdin, delivery, stdoutToStderr } = command;
  const args =
    stdin?.goesTo === "prompt"
      ? await withPipedInput(command.args, stdin, process.stdin)
      : command.args;
  const isForAgent = (stdin?.goesTo ?? "agent") === "agent";
  const relaysStdin = isForAgent && stdin?.givesUpOnSilence && isStdinAPipe();
  const direct = isForAgent ? "inherit" : "ignore";
  const capturesOutput = delivery?.format ?? delivery?.answerFile;
  let output = "";
  const readStdout = capturesOutput ? (piece: string) => (output += piece) : readers.stdout;
  const directOutput = stdoutToStderr ? 2 : "inherit";
  const startedAt = Date.now();
  const child = spawnProgram(program, args, {
    env,
    // Our own folder may have been deleted. It can still be inherited, but not entered.
    cwd: cwd === currentFolder(env) ? undefined : cwd,
    stdio: [
      relaysStdin ? "pipe" : direct,
      readStdout ? "pipe" : directOutput,
      readers.stderr ? "pipe" : "inherit",
      ...furtherStdio(args),
    ],
  });
  const closed = new Promise((resolve) => child.once("close", resolve));
  if (readStdout) child.stdout?.setEncoding("utf8").on("data", readStdout);
  if (readers.stderr) child.stderr?.setEncoding("utf8").on("data", readers.stderr);
  const stopRelaying = relaySignals(child);
  if (relaysStdin) relayStdin(child);

  try {
    const [code, signal] = (await once(child, "exit")) as [Ending["code"], Ending["signal"]];
    // Something that the agent left running may hold the pipes open for ever.
    await Promise.race([closed, sleep(PIPES_CLOSE_WITHIN, null, { ref: false })]);
    if (delivery && capturesOutput && signal === null) {
      const { deliver } = await import("./delivery.ts");
      const run = { output, failed: code !== 0, durationMs: Date.now() - startedAt };
      await printAll(deliver(delivery, run));
    }
    return { code, signal };
  } finally {
    stopRelaying();
  }
}

/** This process ends next, which would cut off what a pipe has not taken yet. */
export async function printAll(text: string): Promise<void> {
  await new Promise((resolve) => process.stdout.on("error", resolve).write(text, resolve));
}

/** Ends this process the way that the agent ended, so that its caller sees the same. */
function endAs({ code, signal }: Ending): never {
  if (signal === null) process.exit(code ?? 1);

  // Adding and removing a listener restores the default for signals that Node handles itself.
  if (signal !== "SIGKILL") process.on(signal, noop).off(signal, noop);
  process.kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]);
}

function isStdinAPipe(): boolean {
  const stdin = fstatSync(0);
  return stdin.isFIFO() || stdin.isSocket();
}

function relayStdin({ stdin }: ChildProcess): void {
  if (!stdin) return;
  const giveUp = setTimeout(() => {
    process.stdin.unpipe(stdin);
    stdin.end();
  }, SILENT_STDIN_WAIT);
  process.stdin.once("data", () => clearTimeout(giveUp)).pipe(stdin.on("error", noop));
}

function relaySignals(child: ChildProcess): () => void {
  const forward = (signal: NodeJS.Signals): void => void child.kill(signal);
  // The terminal sends Ctrl-C to the agent too, and a second one would quit it.
  const forwardUnlessTyped = (signal: NodeJS.Signals): void => {
    if (!system.processes.statusOf(process.pid).isInForeground) forward(signal);
  };
  // A terminal agent handles Ctrl-Z itself and may stop only itself. The shell waits for us.
  const stopFollowing =
    child.pid && system.isPosix
      ? onSuspended(child.pid, () => process.kill(process.pid, "SIGSTOP"))
      : noop;

  const listeners = system.isPosix
    ? {
        SIGINT: forwardUnlessTyped,
        SIGQUIT: forwardUnlessTyped,
        SIGTERM: forward,
        SIGHUP: forward,
        SIGUSR1: forward,
        SIGUSR2: forward,
        SIGCONT: forward,
      }
    : { SIGINT: noop, SIGBREAK: noop };
  for (const [signal, listener] of Object.entries(listeners)) process.on(signal, listener);
  return () => {
    stopFollowing();
    for (const [signal, listener] of Object.entries(listeners)) process.off(signal, listener);
  };
}

function noop(): void {}
