import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { describeImport } from "#shared/admission/batch-words.ts";
import { countOf, formatCount } from "#shared/admission/words.ts";
import type { Call, Input, Output } from "#shared/operations/table.ts";
import { tokenCount } from "../amounts.ts";
import { examples, type JsonOption, jsonOption, wholeNumber } from "../options.ts";
import { columns, outputStream, print } from "../print.ts";
import { callOnce, withCore } from "../with-core.ts";
import { budgetLines } from "./budgets.ts";

export function addLedger(program: Command): void {
  const ledger = program
    .command("ledger")
    .description("show, add to, import and export the record of spent tokens")
    .addHelpText(
      "after",
      examples(
        "spillway ledger --budget free",
        "spillway ledger record --budget free --job mine --tokens-in 800 --tokens-out 100",
        "spillway ledger export --budget free > ledger.jsonl",
      ),
    );

  ledger
    .command("summary", { isDefault: true })
    .description("show the tokens spent on each day")
    .option("--budget <name>", "only this budget's")
    .option("--days <n>", "how far back", wholeNumber, 14)
    .addOption(jsonOption())
    .action(async ({ json, ...question }: JsonOption & Input<"ledger_summary">) => {
      print({ json }, await callOnce("ledger_summary", question), summaryLines);
    });

  ledger
    .command("record")
    .description("bill an attempt that your own script made")
    .requiredOption("--budget <name>", "the budget that pays")
    .requiredOption("--job <name>", "the job that it belongs to")
    .requiredOption("--tokens-in <n>", "input tokens", tokenCount)
    .requiredOption("--tokens-out <n>", "output tokens", tokenCount)
    .option("--status <status>", "ok, retry or failed; all are billed", "ok")
    .option("--key <key>", "the item's idempotency key")
    .addOption(jsonOption())
    .action(async ({ json, ...entry }: JsonOption & Input<"ledger_record">) => {
      print({ json }, await callOnce("ledger_record", entry), (budget) => budgetLines([budget]));
    });

  ledger
    .command("import <file>")
    .description("add the entries of a JSON Lines file that are not there yet")
    .requiredOption("--budget <name>", "the budget that pays")
    .addOption(jsonOption())
    .action(async (file: string, options: JsonOption & { budget: string }) => {
      const imported = await callOnce("ledger_import", { file, budget: options.budget });
      print(options, imported, describeImport);
    });

  ledger
    .command("export")
    .description("print the entries as JSON Lines")
    .option("--budget <name>", "only this budget's")
    .option("--job <name>", "only this job's")
    .addOption(jsonOption().hideHelp())
    .action(async ({ budget, job }: Input<"ledger_export">) => {
      await withCore((call) =>
        pipeline(pagesOf(call, { budget, job }), outputStream(), { end: false }),
      );
    });
}

async function* pagesOf(call: Call, filter: Input<"ledger_export">): AsyncGenerator<string> {
  for (let after: number | null = 0; after !== null;) {
    const page: Output<"ledger_export"> = await call("ledger_export", { ...filter, after });
    yield page.text;
    after = page.next;
  }
}

function summaryLines({ days, total }: Output<"ledger_summary">): string | string[] {
  if (total.attempts === 0) return `Nothing was spent in the last ${countOf(days.length, "day")}.`;
  const row = (
    label: string,
    { attempts, ok, retry, failed, inFlight }: typeof total,
  ): string[] => [
    label,
    ...[attempts, ok, retry, failed, inFlight, ok + retry + failed + inFlight].map((count) =>
      formatCount(count).padStart(11),
    ),
  ];
  return columns([
    [
      "",
      ...["attempts", "ok", "retry", "failed", "in flight", "tokens"].map((title) =>
        title.padStart(11),
      ),
    ],
    ...days
      .filter(({ attempts }) => attempts > 0)
      .map((day) => row(new Date(day.start).toDateString(), day)),
    row("Total", total),
  ]);
}
