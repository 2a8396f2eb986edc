import type { Command } from "commander";
import { CAUSE_LABELS } from "#shared/agents/vocabulary.ts";
import { dotted, runFacts } from "#shared/agents/words.ts";
import type { RunSummary } from "#shared/operations/agents.ts";
import { formatInstant } from "#shared/time.ts";
import { examples, type JsonOption, jsonOption, wholeNumber } from "../options.ts";
import { columns, print } from "../print.ts";
import { paint } from "../say.ts";
import { callOnce, withCore } from "../with-core.ts";
import { stepHeading } from "./follow-run.ts";
import { lookUp } from "./lookup.ts";

export function addRuns(program: Command): void {
  const runs = program
    .command("runs")
    .description("the outcome and output of triggers and teams")
    .addHelpText("after", examples("spillway runs list --trigger Nightly", "spillway runs show 1"));

  runs
    .command("list")
    .description("show runs, newest first")
    .option("--trigger <name>", "only this trigger's")
    .option("--limit <n>", "how many", wholeNumber, 20)
    .addOption(jsonOption())
    .action((options: JsonOption & { trigger?: string; limit: number }) =>
      withCore(async (call) => {
        const { trigger, limit } = options;
        const only = trigger ? await lookUp(call, "triggers", trigger, {}) : undefined;
        print(options, await call("runs_list", { triggerId: only?.id, limit }), (found) =>
          found.runs.length === 0 ? "Nothing has run yet." : columns(found.runs.map(cellsOf)),
        );
      }),
    );

  runs
    .command("show")
    .description("show a run with each agent's output")
    .argument("<number>", "the run", wholeNumber)
    .addOption(jsonOption())
    .action(async (runId: number, options: JsonOption) => {
      print(options, await callOnce("runs_get", { runId }), (run) => [
        ...columns([cellsOf(run)]),
        ...run.steps.flatMap((step) => [
          `\n${paint("bold", stepHeading(step))}`,
          ...(step.log.trim() ? [paint("dim", step.log.trimEnd())] : []),
          step.answer.trimEnd(),
        ]),
      ]);
    });

  runs
    .command("stop")
    .description("end a run that is running or waiting")
    .argument("<number>", "the run", wholeNumber)
    .addOption(jsonOption())
    .action(async (runId: number, options: JsonOption) => {
      print(options, await callOnce("runs_stop", { runId }), () => `Run ${runId} is stopping.`);
    });
}

function cellsOf(run: RunSummary): string[] {
  return [
    String(run.id),
    paint("dim", formatInstant(run.startedAt)),
    run.title,
    paint(run.status === "blocked" || run.status === "failed" ? "red" : "bold", run.status),
    dotted([CAUSE_LABELS[run.cause], runFacts(run), run.message]),
  ];
}
