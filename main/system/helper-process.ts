import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "#shared/time.ts";
import type { Env } from "./environment.ts";
import { MAX_REPLY_BYTES, type ReplyListener } from "./raw-reply.ts";
import { spawnProgram } from "./spawn-program.ts";
import { system } from "./this-system.ts";

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const GRACE = 2 * SECOND;

export interface HelperSetting {
  program: string;
  env: Env;
  cwd: string;
  signal: AbortSignal;
  /** Is told all that the helper printed, once it has ended. */
  onReply?: ReplyListener | undefined;
}

export interface Helper {
  /** Writes one line of JSON. */
  send(message: object): void;
  /** For a CLI whose messages are not lines. */
  write(text: string): void;
  onOutput(listener: (piece: Buffer) => unknown): void;
  /** Settles when there is no more to hear. */
  ended: Promise<unknown>;
  closeInput(last?: string): void;
  /** Ends when the helper does, or is ended. */
  lines: AsyncIterableIterator<string>;
  /** The last of what it wrote to stderr. May hold anything, so never show or store it. */
  errorText: () => string;
  onErrorText(listener: (piece: string) => unknown): void;
}

/** Talks to a short-lived CLI process, and leaves nothing of it running, whatever happens. */
export async function withHelper<T>(
  { program, env, cwd, signal, onReply }: HelperSetting,
  args: readonly string[],
  talk: (helper: Helper) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  // Its own process group, so that ending it also ends the native program behind a launcher.
  const child = spawnProgram(program, args, {
    env,
    cwd,
    detached: system.isPosix,
    windowsHide: true,
  });
  await once(child, "spawn");
  const { stdin, stdout, stderr } = child;
  if (!stdin || !stdout || !stderr) throw new Error("The helper has no pipes.");

  const exited = once(child, "exit");
  const reader = createInterface({ input: stdout });
  const stopListening = (): void => reader.close();
  let outputBytes = 0;
  let errorText = "";
  stdin.on("error", () => {});
  const printed: Buffer[] = [];
  stdout.on("data", (chunk: Buffer) => {
    if (onReply && outputBytes < MAX_REPLY_BYTES) printed.push(chunk);
    if ((outputBytes += chunk.length) > MAX_OUTPUT_BYTES) stopListening();
  });
  stderr
    .setEncoding("utf8")
    .on("data", (text: string) => (errorText = (errorText + text).slice(-4096)));
  signal.addEventListener("abort", stopListening);

  try {
    return await talk({
      send: (message) => void stdin.write(`${JSON.stringify(message)}\n`),
      write: (text) => void stdin.write(text),
      onOutput: (listener) => void stdout.on("data", listener),
      ended: new Promise((resolve) => reader.once("close", resolve)),
      closeInput: (last = "") => void stdin.end(last),
      lines: reader[Symbol.asyncIterator](),
      errorText: () => errorText,
      onErrorText: (listener) => void stderr.on("data", listener),
    });
  } finally {
    signal.removeEventListener("abort", stopListening);
    // Ask before insisting: it may be saving a token that it has just renewed.
    stdin.end();
    await endTree(child, exited, signal.aborted ? 0 : GRACE);
    stdout.destroy();
    stderr.destroy();
    onReply?.({ from: "stdout", text: Buffer.concat(printed).toString(), program });
    if (errorText) onReply?.({ from: "stderr", text: errorText, program });
  }
}

/** All that a command prints. */
export async function outputOf(setting: HelperSetting, args: readonly string[]): Promise<string> {
  return (await runHelper(setting, args)).output;
}

/** The same, with its complaints. It is ended as soon as they match `giveUpOn`. */
export async function runHelper(
  setting: HelperSetting,
  args: readonly string[],
  { input, giveUpOn }: { input?: string; giveUpOn?: RegExp } = {},
): Promise<{ output: string; errorText: string }> {
  const hurry = new AbortController();
  const signal = AbortSignal.any([setting.signal, hurry.signal]);
  let output = "";
  const { errorText } = await withHelper({ ...setting, signal }, args, async (helper) => {
    helper.closeInput(input);
    helper.onErrorText((text) => giveUpOn?.test(text) && hurry.abort());
    for await (const line of helper.lines) output += `${line}\n`;
    return helper;
  });
  return { output, errorText: errorText() };
}

/** Ends a detached child and all that it started: by itself within `patience`, else by signal. */
export async function endTree(
  child: ChildProcess,
  exited: Promise<unknown>,
  patience = 0,
): Promise<void> {
  const within = (ms: number): Promise<unknown> =>
    Promise.race([exited, sleep(ms, null, { ref: false })]);
  await within(patience);
  signalTree(child, "SIGTERM");
  await within(GRACE);
  signalTree(child, "SIGKILL");
  await exited;
}

function signalTree({ pid, exitCode }: ChildProcess, signal: NodeJS.Signals): void {
  // A group outlives its leader. Windows knows a tree only by its root, whose id may be given out again.
  if (pid !== undefined && (system.isPosix || exitCode === null))
    system.processes.signalTree(pid, signal);
}
