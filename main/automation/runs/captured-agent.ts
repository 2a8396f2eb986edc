import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { isEqual } from "es-toolkit";
import type { LaunchPlan } from "#main/launch/prepare.ts";
import { makeReady } from "#main/launch/start.ts";
import { reportFailure } from "#main/system/background-task.ts";
import { endTree } from "#main/system/helper-process.ts";
import { spawnProgram } from "#main/system/spawn-program.ts";
import { system } from "#main/system/this-system.ts";
import { SECOND } from "#shared/time.ts";

const MAX_ANSWER = 1_000_000;
const MAX_LOG = 64_000;

const OPENING_LENGTH = 16_000;
const TELL_OUTPUT_EVERY = 2 * SECOND;

export interface Output {
  answer: string;
  log: string;
}

interface CapturedAgent {
  pid: number;
  /** So far. `opening` is the start of its log, where a CLI names its conversation. */
  output: () => Output & { opening: string };
  /** Null when it succeeded, else how it ended. Nothing that it started is left running. */
  failure: Promise<string | null>;
}

interface Capture {
  input: string | null;
  /** The agent is ended when it aborts. */
  signal: AbortSignal;
  /** If this throws, the agent is ended: one whose start is not recorded must not work on unseen. */
  onStart: (pid: number) => void;
  onOutput: (soFar: Output) => void;
}

/** Runs an agent that nobody watches, to its end. */
export async function runCaptured(
  plan: LaunchPlan,
  { input, signal, onStart, onOutput }: Capture,
): Promise<{ output: Output & { opening: string }; failure: string | null }> {
  const abandon = new AbortController();
  const agent = await startAgent(plan, input, AbortSignal.any([signal, abandon.signal]));
  let told = agent.output();
  const telling = setInterval(() => {
    try {
      if (!isEqual(told, agent.output())) onOutput((told = agent.output()));
    } catch (error) {
      reportFailure(error);
    }
  }, TELL_OUTPUT_EVERY);

  try {
    onStart(agent.pid);
    await agent.failure;
  } finally {
    abandon.abort();
    await agent.failure;
    clearInterval(telling);
  }
  return { output: agent.output(), failure: await agent.failure };
}

async function startAgent(
  plan: LaunchPlan,
  input: string | null,
  signal: AbortSignal,
): Promise<CapturedAgent> {
  signal.throwIfAborted();
  makeReady(plan);

  const { args, env, cwd } = plan.invocation;
  const child = spawnProgram(plan.program, args, {
    env: { ...env, PWD: cwd },
    cwd,
    stdio: [input === null ? "ignore" : "pipe", "pipe", "pipe"],
    detached: system.isPosix,
    windowsHide: true,
  });
  await once(child, "spawn");

  const [exited, closed] = [once(child, "exit"), once(child, "close")];
  const [answer, log] = [new Tail(MAX_ANSWER), new Tail(MAX_LOG)];
  child.stdout?.setEncoding("utf8").on("data", answer.add);
  child.stderr?.setEncoding("utf8").on("data", log.add);
  // It may end without reading.
  child.stdin?.on("error", () => {}).end(input);

  async function finish(): Promise<string | null> {
    if (!signal.aborted) await Promise.race([exited, once(signal, "abort")]);
    await endTree(child, exited);
    // Something that left the process group may hold the pipes open for ever.
    await Promise.race([closed, sleep(2 * SECOND, null, { ref: false })]);
    child.stdout?.destroy();
    child.stderr?.destroy();

    if (child.signalCode) return `was ended by ${child.signalCode}`;
    return child.exitCode === 0 ? null : `ended with exit code ${child.exitCode}`;
  }

  return {
    pid: child.pid ?? 0,
    output: () => ({ answer: answer.text(), log: log.text(), opening: log.opening }),
    failure: finish(),
  };
}

/** The end of a stream, where an agent's conclusion or its error is. */
class Tail {
  readonly #limit: number;
  opening = "";
  #kept = "";
  #total = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  readonly add = (chunk: string): void => {
    if (this.#total < OPENING_LENGTH) this.opening += chunk;
    this.#total += chunk.length;
    this.#kept += chunk;
    if (this.#kept.length > 2 * this.#limit) this.#kept = this.#kept.slice(-this.#limit);
  };

  text(): string {
    const cut = this.#total - this.#limit;
    const kept = stripVTControlCharacters(this.#kept.slice(-this.#limit));
    return cut > 0 ? `[${cut} earlier characters were left out]\n${kept}` : kept;
  }
}
