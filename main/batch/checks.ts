import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createContext, Script } from "node:vm";
import type { Env } from "#main/system/environment.ts";
import { endTree } from "#main/system/helper-process.ts";
import { system } from "#main/system/this-system.ts";
import { decodeUserText } from "#main/system/user-text.ts";
import { withoutFence } from "#shared/admission/answer.ts";
import { invalidInput, messageOf, OperationError } from "#shared/operations/errors.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import { couldNotRun } from "./cannot-run.ts";
import type { Job } from "./job.ts";
import { sleep } from "./sleep.ts";

const MATCH_WITHIN = 2 * SECOND;
const VALIDATE_WITHIN = MINUTE;

interface Problem {
  problem: string;
  /** The check did not come to an end, so asking for another answer would not help. */
  isUndecided?: boolean;
}
export type Verdict = { output: string; problem?: undefined } | Problem;

export interface Checks {
  /** Differs when the checks do, so that older results are checked again. */
  fingerprint: string;
  judge(key: string, answer: string, signal: AbortSignal): Promise<Verdict>;
}

export async function compileChecks(job: Job, env: Env): Promise<Checks> {
  const { expect, schema, validate } = job;
  const pattern = expect === undefined ? null : explaining("expect", () => new RegExp(expect));
  const schemaText =
    schema === undefined
      ? null
      : explaining("schema", () => decodeUserText(readFileSync(schema), schema));
  const schemaProblem = schemaText === null ? null : await compileSchema(schemaText);
  const inTime = pattern || schemaProblem ? timeLimiter() : null;

  const mismatchIn = (output: string): string | null =>
    pattern && !pattern.test(output.trim())
      ? `The answer ${JSON.stringify(output.slice(0, 80))} does not match ${String(pattern)}.`
      : (schemaProblem?.(output) ?? null);

  return {
    fingerprint: createHash("sha256")
      .update(JSON.stringify([expect, schemaText, validate]))
      .digest("hex")
      .slice(0, 12),
    async judge(key, answer, signal) {
      // Models wrap JSON in a code fence however they are asked.
      const output = schemaProblem ? withoutFence(answer) : answer.replace(/^\n+/, "").trimEnd();
      if (output === "") return { problem: "The answer was empty." };

      const setting = { cwd: job.cwd, env: { ...env, SPILLWAY_ITEM_KEY: key }, signal };
      const problem =
        (await inTime?.(() => mismatchIn(output))) ??
        (validate ? await commandProblem(validate, output, setting) : null);
      return problem ?? { output };
    },
  };
}

/** A regular expression can take years over one answer, and only a script's time limit stops it. */
function timeLimiter(): (check: () => string | null) => Promise<Problem | null> {
  const script = new Script("check()");
  const context = createContext();
  return async (check) => {
    // Signals and other batches get their turn between two slow checks.
    await nextTurn();
    context.check = check;
    try {
      const problem = script.runInContext(context, { timeout: MATCH_WITHIN }) as string | null;
      return problem === null ? null : { problem };
    } catch {
      return undecided("Matching it took over 2 seconds, as a repeat inside a repeat can");
    }
  };
}

function undecided(why: string): Problem {
  return {
    problem: `The answer could not be checked. ${why}. It is kept for the next run to check.`,
    isUndecided: true,
  };
}

async function compileSchema(text: string): Promise<(output: string) => string | null> {
  const { default: Ajv } = await (text.includes("/draft-0")
    ? import("ajv")
    : import("ajv/dist/2020.js"));
  const ajv = new Ajv({ strict: false, logger: false });
  const fits = explaining("schema", () => ajv.compile(JSON.parse(text) as object));

  return (output) => {
    try {
      return fits(JSON.parse(output))
        ? null
        : `${ajv.errorsText(fits.errors, { dataVar: "The answer" })}.`;
    } catch {
      return "The answer is not JSON.";
    }
  };
}

/** The command is the user's own. The answer reaches it on stdin, and is never part of it. */
async function commandProblem(
  command: string,
  output: string,
  { cwd, env, signal }: { cwd: string; env: Env; signal: AbortSignal },
): Promise<Problem | null> {
  const child = spawn(command, {
    shell: true,
    cwd,
    env,
    detached: system.isPosix,
    windowsHide: true,
    stdio: ["pipe", "ignore", "pipe"],
  });
  let complaint = "";
  child.stderr
    .setEncoding("utf8")
    .on("data", (text: string) => (complaint = (complaint + text).slice(-200)));
  child.stdin.on("error", () => {}).end(`${output}\n`);

  const over = new AbortController();
  const exited = once(child, "exit");
  await Promise.race([
    once(child, "close"),
    // Something that it left running may hold its stderr open.
    exited.then(() => sleep(SECOND, over.signal)),
    sleep(VALIDATE_WITHIN, AbortSignal.any([signal, over.signal])),
  ]).finally(() => over.abort());
  const { exitCode } = child;
  await endTree(child, exited);
  child.stderr.destroy();

  if (exitCode === 0) return null;
  if (exitCode === null)
    return undecided("The validating command was ended, or took over a minute");
  if (couldNotRun(command, exitCode, { cwd, env })) {
    throw new OperationError("unavailable", `The validating command could not run. ${complaint}`);
  }
  return { problem: `The validating command exited ${exitCode}. ${complaint}`.trim() };
}

function explaining<T>(field: string, compile: () => T): T {
  try {
    return compile();
  } catch (error) {
    throw invalidInput([{ field, message: messageOf(error) }]);
  }
}
