import type { Command } from "commander";
import type { ShimsReport } from "#shared/operations/setup.ts";
import { adviceFor } from "#shared/shim-words.ts";
import { examples, type JsonOption, jsonOption } from "../options.ts";
import { print } from "../print.ts";
import { callOnce, withCore } from "../with-core.ts";

interface ShimOptions extends JsonOption {
  dir?: string;
  editShell?: boolean;
}

export function addShims(program: Command): void {
  const shims = program
    .command("shims")
    .description("make plain `claude`, `codex`… pass through the rules")
    .addHelpText(
      "after",
      examples(
        "spillway shims install",
        "spillway shims install --edit-shell",
        "spillway shims uninstall",
      ),
    );

  shims
    .command("status", { isDefault: true })
    .description("ask your shell whether its commands pass through the rules")
    .addOption(jsonOption())
    .action(async (options: JsonOption) =>
      print(options, await callOnce("shims_check", {}), describe),
    );

  shims
    .command("install")
    .description("write a shim for each installed CLI, and print the PATH line")
    .option("--dir <directory>", "where to write them")
    .option("--edit-shell", "also load them from your shell's start-up files")
    .addOption(jsonOption())
    .action((options: ShimOptions) =>
      withCore(async (call) => {
        await call("shims_install", { directory: options.dir, editShellFile: options.editShell });
        print(options, await call("shims_check", {}), describe);
      }),
    );

  shims
    .command("uninstall")
    .description("remove the shims, and the lines that we added to start-up files")
    .option("--dir <directory>", "where they are")
    .addOption(jsonOption())
    .action(async (options: ShimOptions) => {
      print(
        options,
        await callOnce("shims_uninstall", { directory: options.dir }),
        ({ directory }) => `No shims are left in ${directory}.`,
      );
    });
}

function describe(report: ShimsReport): string[] {
  const { directory, commands, onPath, pathLine, startUpLine, shellFiles, inShellFile, obstacles } =
    report;
  if (commands.length === 0)
    return ["No shims are installed. Run: spillway shims install --edit-shell"];

  const byHand =
    obstacles.some(({ kind }) => kind === "start-up-file") && !inShellFile && !report.editsUserPath;
  return [
    `Shims for ${commands.join(", ")} are in ${directory}.`,
    ...(obstacles.length === 0 ? ["They work in each new terminal."] : obstacles.map(adviceFor)),
    ...(byHand ? ["", `Or end ${shellFiles.join(" and ")} with:`, "", `  ${startUpLine}`] : []),
    ...(onPath || (startUpLine === null && !report.editsUserPath)
      ? []
      : ["", "To use them in this terminal, run:", "", `  ${pathLine}`]),
  ];
}
