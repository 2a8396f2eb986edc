import { CommanderError } from "commander";
import { EXIT } from "#main/system/exit-codes.ts";
import { toFailure } from "#shared/operations/errors.ts";
import { outputStream, printJson } from "./print.ts";
import { createProgram } from "./program.ts";
import { exitCodeOf, say } from "./say.ts";

const args = process.argv.slice(2);

// For a command that stays, and may write by other ways. A quick one has ended by then.
setImmediate(outputStream).unref();

createProgram(args[0])
  .then((program) => program.parseAsync(args, { from: "user" }))
  .catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
      return;
    }

    const failure = toFailure(error);
    const ownArgs = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
    if (ownArgs.includes("--json") && ownArgs[0] !== "run") printJson({ error: failure });
    for (const line of failure.message.split("\n")) say(`spillway: ${line}`, "red");
    process.exitCode = exitCodeOf(error);
  });
