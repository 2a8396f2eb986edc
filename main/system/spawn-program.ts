import type { ChildProcess, SpawnOptions } from "node:child_process";
import spawn from "cross-spawn";
import { OperationError } from "#shared/operations/errors.ts";
import { goesThroughCmd, pastLauncher, type Start } from "./cmd-launcher.ts";
import type { Env } from "./environment.ts";
import { system } from "./this-system.ts";

/** In characters. Each leaves room for the quotes around every argument. */
const MAX_CMD_LINE = 8000;
const MAX_WINDOWS_LINE = 32_000;

/** Starts a maker's CLI so that its arguments arrive as they are, or refuses. */
export function spawnProgram(
  program: string,
  args: readonly string[],
  options: SpawnOptions & { env: Env },
): ChildProcess {
  const start = pastLauncher({ program, args, env: options.env });
  if (!system.isPosix) checkCommandLine(start);
  return spawn(start.program, start.args, { ...options, env: start.env });
}

function checkCommandLine({ program, args }: Start): void {
  // A quote in an argument takes a second character to escape it.
  const line = [program, ...args].join(" ").replaceAll('"', '""');
  const [reader, limit] = goesThroughCmd(program)
    ? [`${program} is run by cmd, which`, MAX_CMD_LINE]
    : ["Windows", MAX_WINDOWS_LINE];
  const refusal = (what: string): Error =>
    new OperationError("invalid", `${reader} ${what}. Name a file in the prompt instead.`);

  if (line.length > limit) throw refusal(`takes a command of at most ${limit} characters`);
  if (goesThroughCmd(program) && /[\r\n]/.test(line)) throw refusal("cannot pass on a line break");
}
