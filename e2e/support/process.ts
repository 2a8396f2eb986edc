import { spawn, spawnSync } from "node:child_process";
import type { Writable } from "node:stream";
import { type Pattern, waitForText } from "./wait.ts";
import { ON_WINDOWS } from "./windows.ts";

export interface Result {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface ProcessOptions {
  /** Added to the sandbox's environment; undefined removes a variable. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  /** Piped in, then closed. Without it, stdin is the null device. */
  input?: string;
  /** Keeps a pipe open as `stdin`, for the test to write to and end. */
  openStdin?: boolean;
}

export interface RunningProcess {
  pid: number;
  stdin: Writable | null;
  /** Settles when it has ended and its output is closed. */
  done: Promise<Result>;
  /** Stdout and stderr so far, in the order in which they came. */
  output(): string;
  waitFor(pattern: Pattern, timeoutMs?: number): Promise<string>;
  /** Signals this process alone. */
  kill(signal?: NodeJS.Signals): void;
  /** Ends it and its process group. */
  dispose(): Promise<void>;
}

export function killGroup(pid: number): void {
  if (ON_WINDOWS) spawnSync("taskkill", ["/pid", `${pid}`, "/t", "/f"]);
  try {
    process.kill(ON_WINDOWS ? pid : -pid, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

export function startProcess(argv: string[], options: ProcessOptions): RunningProcess {
  const { env, cwd, input, openStdin } = options;
  const [command = "", ...args] = argv;
  const child = spawn(command, args, {
    env,
    cwd,
    // Its own group can be ended as a whole, and it has no way to the developer's terminal.
    detached: !ON_WINDOWS,
    windowsHide: true,
    // cmd reads its line as a person types it.
    windowsVerbatimArguments: command === "cmd",
    stdio: [input !== undefined || openStdin ? "pipe" : "ignore", "pipe", "pipe"],
  });
  const { pid } = child;
  child.on("error", () => {});
  if (pid === undefined) throw new Error(`Could not start ${command} in ${cwd}.`);

  const seen = { stdout: "", stderr: "" };
  let output = "";
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.setEncoding("utf8").on("data", (chunk: string) => {
      seen[stream] += chunk;
      output += chunk;
    });
  }

  // A program may end without reading its input.
  child.stdin?.on("error", () => {});
  if (input !== undefined) child.stdin?.[openStdin ? "write" : "end"](input);

  let closed = false;
  const done = new Promise<Result>((resolve) => {
    child.on("close", (code, signal) => {
      closed = true;
      resolve({ code, signal, ...seen });
    });
  });

  return {
    pid,
    stdin: child.stdin,
    done,
    output: () => output,
    waitFor: (pattern, timeoutMs) => waitForText(() => output, pattern, timeoutMs),
    kill: (signal) => void child.kill(signal),
    async dispose() {
      if (closed) return;
      killGroup(pid);
      child.stdout?.destroy();
      child.stderr?.destroy();
      await done;
    },
  };
}
