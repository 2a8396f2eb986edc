#!/usr/bin/env node
import { CommanderError } from "commander";
import { EXIT } from "#main/system/exit-codes.ts";
import { toFailure } from "#shared/operations/errors.ts";
import { createProgram } from "./program.ts";
import { exitCodeOf, say } from "./say.ts";

const args = process.argv.slice(2);

// `spillway usage | head` is not a failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? EXIT.done : EXIT.failed),
);

createProgram(args[0])
  .then((program) => program.parseAsync(args, { from: "user" }))
  .catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
      return;
    }

    const failure = toFailure(error);
    const ownArgs = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
    if (ownArgs.includes("--json") && ownArgs[0] !== "run")
      console.log(JSON.stringify({ error: failure }, null, 2));
    for (const line of failure.message.split("\n")) say(`spillway: ${line}`, "red");
    process.exitCode = exitCodeOf(error);
  });
