// What a shim runs: `shim.cjs COMMAND SHIM PID TERMINALS ARGS…`.
// Prints the sh that starts a shim's agent. Start-up is nearly all that a launch costs, so this
// is built as one file, and loads no argument parser and no schema.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { needsWholeCommand, originOf, passGate } from "#main/launch/from-terminal.ts";
import type { LaunchRequest } from "#main/launch/launch-request.ts";
import type { LaunchPlan } from "#main/launch/prepare.ts";
import type { Invocation } from "#main/providers/launch-syntax.ts";
import { providerOf } from "#main/providers/providers.ts";
import { dataFolder } from "#main/store/data-folder.ts";
import { currentFolder } from "#main/system/environment.ts";
import { EXIT } from "#main/system/exit-codes.ts";
import { AS_NODE } from "#main/system/processes.ts";
import { quote } from "#main/system/shell-words.ts";
import { messageOf } from "#shared/operations/errors.ts";
import { installation } from "./installation.ts";
import { exitCodeOf, say } from "./say.ts";
import type { Supervision } from "./supervise.ts";

async function scriptFor([
  command = "",
  shim = "",
  pid = "",
  terminals = "",
  ...args
]: string[]): Promise<string> {
  const { env } = installation;
  const terminal = { stdin: terminals.includes("i"), stdout: terminals.includes("o") };
  const invocation = { args, env, cwd: currentFolder(env), terminal };

  const request: LaunchRequest = {
    provider: providerOf(command),
    invocation,
    origin: originOf(env),
    pin: null,
    watcher: "terminal",
    pid: Number(pid),
    shim,
  };
  if (needsWholeCommand(installation, request)) {
    const run = [...ourScript("spillway.cjs"), "run", "--shim", shim, "--", command];
    return `export SPILLWAY_HOME=${quote(dataFolder(env))}\nexec ${run.map(quote).join(" ")} "$@"`;
  }

  const start = await passGate(installation, request, say);
  return "exit" in start ? `exit ${start.exit}` : scriptOf(start, invocation);
}

function ourScript(name: string): string[] {
  const asNode = AS_NODE.ELECTRON_RUN_AS_NODE ? ["/usr/bin/env", "ELECTRON_RUN_AS_NODE=1"] : [];
  return [...asNode, process.execPath, join(installation.cliFolder, name)];
}

/** Only what differs is set, so that all else reaches the agent exactly as the shell has it. */
function scriptOf(
  { program, invocation, stdin, delivery, watch }: LaunchPlan,
  typed: Invocation,
): string {
  const { args, env, cwd } = invocation;
  const changed = Object.keys({ ...typed.env, ...env }).filter(
    (name) => env[name] !== typed.env[name],
  );
  const words = args === typed.args ? '"$@"' : args.map(quote).join(" ");

  const supervisor = [
    ...ourScript("supervise.cjs"),
    JSON.stringify({
      watch,
      stdin,
      delivery,
      dataFolder: dataFolder(installation.env),
    } satisfies Supervision),
  ];
  const needsSupervisor = watch !== null || stdin !== null || delivery !== null;
  return [
    ...changed.map((name) =>
      env[name] === undefined ? `unset ${name}` : `export ${name}=${quote(env[name])}`,
    ),
    ...(cwd === typed.cwd ? [] : [`cd -- ${quote(cwd)} || exit`]),
    `exec ${[...(needsSupervisor ? supervisor : []), program].map(quote).join(" ")} ${words}`,
  ].join("\n");
}

void scriptFor(process.argv.slice(2))
  .then(
    (script) => writeFileSync(1, script),
    (error: unknown) => {
      say(`spillway: ${messageOf(error)}`, "red");
      // With no script, the shim itself decides whether the launch may start unchecked.
      if (exitCodeOf(error) === EXIT.failed) process.exitCode = EXIT.failed;
      else writeFileSync(1, `exit ${exitCodeOf(error)}`);
    },
  )
  // The agent waits for this process, which is slower to wind down by itself.
  .finally(() => process.exit());
