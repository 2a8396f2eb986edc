import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { Env } from "#main/system/environment.ts";
import { endTree } from "#main/system/helper-process.ts";
import { decodeUserText } from "#main/system/user-text.ts";
import { invalidInput, messageOf, OperationError } from "#shared/operations/errors.ts";
import { MINUTE } from "#shared/time.ts";
import type { Job } from "./batches.ts";

const VALIDATE_WITHIN = MINUTE;
const CANNOT_RUN = [126, 127];
const CODE_FENCE = /^```\w*\n([^]*)\n```$/;

export type Verdict = { output: string; problem?: undefined } | { problem: string };

export interface Checks {
  /** Differs when the checks do, so that older results are checked again. */
  fingerprint: string;
  judge(key: string, answer: string): Promise<Verdict>;
}

export async function compileChecks(job: Job, env: Env): Promise<Checks> {
  const { expect, schema, validate } = job;
  const pattern = expect === undefined ? null : explaining("expect", () => new RegExp(expect));
  const schemaText =
    schema === undefined
      ? null
      : explaining("schema", () => decodeUserText(readFileSync(schema), schema));
  const schemaProblem = schemaText === null ? null : await compileSchema(schemaText);

  return {
    fingerprint: createHash("sha256")
      .update(JSON.stringify([expect, schemaText, validate]))
      .digest("hex")
      .slice(0, 12),
    async judge(key, answer) {
      // Models wrap JSON in a code fence however they are asked.
      const output = schemaProblem
        ? answer.trim().replace(CODE_FENCE, "$1")
        : answer.replace(/^\n+/, "").trimEnd();
      if (output === "") return { problem: "The answer was empty." };
      if (pattern && !pattern.test(output.trim())) {
        return {
          problem: `The answer ${JSON.stringify(output.slice(0, 80))} does not match ${String(pattern)}.`,
        };
      }
      const problem =
        schemaProblem?.(output) ??
        (validate &&
          (await commandProblem(validate, output, job.cwd, { ...env, SPILLWAY_ITEM_KEY: key })));
      return problem ? { problem } : { output };
    },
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
  cwd: string,
  env: Env,
): Promise<string | null> {
  const child = spawn(command, {
    shell: true,
    cwd,
    env,
    detached: process.platform !== "win32",
    stdio: ["pipe", "ignore", "pipe"],
  });
  let complaint = "";
  child.stderr
    .setEncoding("utf8")
    .on("data", (text: string) => (complaint = (complaint + text).slice(-200)));
  child.stdin.on("error", () => {}).end(`${output}\n`);
  await endTree(child, once(child, "close"), VALIDATE_WITHIN);

  if (child.exitCode === 0) return null;
  if (child.exitCode === null || CANNOT_RUN.includes(child.exitCode)) {
    throw new OperationError(
      "unavailable",
      `The validating command could not run, or took over a minute. ${complaint}`.trim(),
    );
  }
  return `The validating command exited ${child.exitCode}. ${complaint}`.trim();
}

function explaining<T>(field: string, compile: () => T): T {
  try {
    return compile();
  } catch (error) {
    throw invalidInput([{ field, message: messageOf(error) }]);
  }
}
