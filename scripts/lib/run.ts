import type { SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import spawn from "cross-spawn";

export type Command = [program: string, ...args: string[]];
export type Variables = Record<string, string | undefined>;

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export const isRoot = process.getuid?.() === 0;

/** Ends a task with one line and no stack. */
export class Failure extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

export function say(line: string): void {
  console.error(line);
}

/** Runs a program in this terminal. Its failure, or a signal to us, ends the task. */
export async function run(
  [program, ...args]: Command,
  { env, cwd }: Pick<SpawnOptions, "env" | "cwd"> = {},
): Promise<void> {
  const child = spawn(program, args, { stdio: "inherit", cwd, env: { ...process.env, ...env } });
  let stoppedBy: NodeJS.Signals | undefined;
  const stop = (signal: NodeJS.Signals): void => {
    // A terminal sends Ctrl-C to the child too, and Electron aborts at a second signal.
    const fromTerminal = signal === "SIGINT" && isatty(0);
    if (!stoppedBy && !fromTerminal) child.kill(signal);
    stoppedBy = signal;
  };

  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    await once(child, "exit");
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }

  if (stoppedBy) throw new Failure("", 128 + constants.signals[stoppedBy]);
  if (child.exitCode !== 0) {
    const ending = child.signalCode ?? `exit code ${child.exitCode}`;
    throw new Failure(`${[program, ...args].join(" ")} ended with ${ending}.`, child.exitCode ?? 1);
  }
}

export interface Attempt {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs a program quietly. One that is not installed simply is not `ok`. */
export function attempt([program, ...args]: Command, env?: Variables): Attempt {
  const { status, stdout, stderr } = spawn.sync(program, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    env: { ...process.env, ...env },
  });
  return { ok: status === 0, stdout: stdout ?? "", stderr: stderr ?? "" };
}

/** For Linux only. */
export function hasProgram(name: string): boolean {
  return attempt(["sh", "-c", 'command -v "$1"', "sh", name]).ok;
}
