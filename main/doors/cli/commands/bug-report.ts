import { resolve } from "node:path";
import type { Command } from "commander";
import { BUG_REPORT_FILE } from "#shared/quota/bug-report.ts";
import { examples, type JsonOption, jsonOption } from "../options.ts";
import { print } from "../print.ts";
import { callOnce } from "../with-core.ts";

export function addBugReport(program: Command): void {
  program
    .command("bug-report [account]")
    .description("save the providers' usage replies, without tokens, names or addresses")
    .option("--out <file>", "the file to write", BUG_REPORT_FILE)
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples("spillway bug-report", "spillway bug-report claude:default --out report.json"),
    )
    .action(async (accountId: string | undefined, options: JsonOption & { out: string }) => {
      print(
        options,
        await callOnce("bug_report_save", { file: resolve(options.out), accountId }),
        ({ file }) => [
          `Saved ${file}`,
          "Tokens, names and addresses were taken out, and nothing was sent. Read it, then attach it to your report.",
        ],
      );
    });
}
