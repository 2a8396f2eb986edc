import type { Command } from "commander";
import { describeCounts, describeWhere } from "#shared/admission/batch-words.ts";
import { capitalise } from "#shared/quota/words.ts";
import { plainLines, summaryLines } from "../batch-view.ts";
import { examples, type JsonOption, jsonOption } from "../options.ts";
import { columns, print } from "../print.ts";
import { callOnce, withCore } from "../with-core.ts";
import { addBatchRun } from "./batch-run.ts";

export function addBatches(program: Command): void {
  const batch = program
    .command("batch")
    .description("put a file of items to a model, as far as the quota allows")
    .addHelpText("after", examples("spillway batch run --help", "spillway batch status nightly"));
  addBatchRun(batch);

  batch
    .command("list")
    .description("show every batch")
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      print(options, await callOnce("batch_list", {}), ({ batches }) =>
        batches.length === 0
          ? "There are no batches."
          : columns(
              batches.map((each) => [
                each.job,
                each.state,
                describeCounts(each),
                describeWhere(each),
              ]),
            ),
      );
    });

  batch
    .command("status <job>")
    .description("show where a batch stands, and why items failed")
    .addOption(jsonOption())
    .action(async (job: string, options: JsonOption) => {
      const { batch: report, items } = await callOnce("batch_status", { job, state: "failed" });
      print(options, { ...report, failures: items }, () => [
        ...summaryLines(report, items),
        ...plainLines(report.notices),
      ]);
    });

  const controls = [
    ["pause", "batch_pause", "let the attempts in flight end, and start no more"],
    ["cancel", "batch_cancel", "end a batch now; its results stay"],
  ] as const;
  for (const [name, operation, description] of controls) {
    batch
      .command(`${name} <job>`)
      .description(description)
      .addOption(jsonOption())
      .action(async (job: string, options: JsonOption) => {
        print(
          options,
          await callOnce(operation, { job }),
          (report) => `${capitalise(report.state)} "${job}": ${describeCounts(report)}.`,
        );
      });
  }

  batch
    .command("remove <job>")
    .description("erase a batch, its prompts and its answers; its output file stays")
    .addOption(jsonOption())
    .action(async (job: string, options: JsonOption) => {
      print(
        options,
        await withCore((call) => call("batch_remove", { job })),
        () => `Removed "${job}".`,
      );
    });
}
