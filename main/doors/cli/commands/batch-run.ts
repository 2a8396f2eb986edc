import { readFileSync } from "node:fs";
import { type Command, Option } from "commander";
import { statOf } from "#main/system/files.ts";
import { QUOTE_MEANINGS, TOOL_ACCESS } from "#shared/admission/answer.ts";
import { asOneLine } from "#shared/admission/words.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Input } from "#shared/operations/table.ts";
import { decimal, tokenCount } from "../amounts.ts";
import { planLines, withFlagNames } from "../batch-view.ts";
import { examples, type JsonOption, jsonOption, minutes, wholeNumber } from "../options.ts";
import { print } from "../print.ts";
import { callOnce } from "../with-core.ts";

type Spec = Input<"batch_start">;
type Target = Spec["target"];

export interface FollowOptions extends JsonOption {
  wait?: boolean;
}

interface RunOptions
  extends FollowOptions, Target, Omit<Spec, "file" | "target" | "reroute" | "prompt"> {
  prompt?: string;
  promptFile?: string;
  reroute?: string;
  rerouteModel?: string;
  rerouteBudget?: string;
  rerouteKeyEnv?: string;
  timeout?: number;
  dryRun?: boolean;
}

const RUN_WHAT_FITS = "use what is left of the budget now, in place of waiting for a fresh window";
const WAIT = "wait here for the next window, in place of exit 75";

export function addBatchRun(batch: Command): void {
  batch
    .command("run <file>")
    .description("plan a batch and run it; the same command again resumes it")
    .optionsGroup("Items:")
    .requiredOption("--job <name>", "names the batch, its results and its measured cost")
    .option("--prompt <text>", "what to ask; {{column}} stands for an item's value")
    .addOption(new Option("--prompt-file <file>", "the prompt, from a file").conflicts("prompt"))
    .requiredOption("--out <file>", "gets one line of JSON per finished item")
    .option("--key <column>", "the column that names each item")
    .option(
      "--format <format>",
      "csv, tsv, xlsx, json, jsonl or lines (default: by the file's name)",
    )
    .option("--encoding <name>", "of a file that is not UTF-8, such as windows-1252")
    .option("--sheet <name>", "of a workbook that has items on several")
    .addOption(
      new Option("--quotes <meaning>", "whether a table's quotes wrap cells, or are text").choices(
        QUOTE_MEANINGS,
      ),
    )
    .option("--limit <n>", "run only so many of the unfinished items", wholeNumber)
    .optionsGroup("Target:")
    .option("--provider <id>", "an agent CLI, such as claude or codex")
    .option("--account <id>", "one of its accounts; the launch rules still apply")
    .option("--endpoint <url>", "an OpenAI-compatible server, such as http://127.0.0.1:8080/v1")
    .option("--key-env <variable>", "the variable that holds the endpoint's key")
    .option("--model <model>", "required for an endpoint")
    .option("--effort <level>", "how hard the model thinks")
    .option("--accept-model <name>", "another name under which the endpoint's model answers")
    .option("--max-tokens <n>", "the longest answer from an endpoint", tokenCount)
    .addOption(
      new Option("--tools <access>", "what an agent may do in this folder (default: none)").choices(
        TOOL_ACCESS,
      ),
    )
    .option("--allow-api-key", "let an agent CLI bill an API key")
    .option("--allow-overage", "go on past the plan's gauges, for money")
    .optionsGroup("Admission:")
    .option("--budget <name>", "the budget to plan against")
    .option("--per-item <tokens>", "what an item costs (default: measured)", tokenCount)
    .option("--keep <percent>", "leave this much of each gauge for yourself", decimal)
    .option("--safety <share>", "how much of the headroom to plan on (default: 0.8)", decimal)
    .option("--replay <share>", "what retries add (default: measured, else 0.15)", decimal)
    .option("--run-what-fits", RUN_WHAT_FITS)
    .option("--deadline", "the work cannot wait for the next window")
    .option("--reroute <target>", "where the rest may then go: a provider, an account or a URL")
    .option("--reroute-model <model>", "the model there")
    .option("--reroute-budget <name>", "the budget there")
    .option("--reroute-key-env <variable>", "the key there")
    .optionsGroup("Checks on each answer:")
    .option("--expect <regex>", "it must match")
    .option("--schema <file>", "it must be JSON that fits this JSON Schema")
    .option("--validate <command>", "this must exit 0 with the answer on stdin")
    .optionsGroup("Running:")
    .option("--dry-run", "check the file, print the plan, and stop")
    .option("--wait", WAIT)
    .option("--concurrency <n>", "items at once (default: 2)", wholeNumber)
    .option("--retries <n>", "further attempts at an item (default: 2)", wholeNumber)
    .option("--timeout <time>", "for one attempt (default: 10m)", minutes)
    .addOption(jsonOption())
    .addHelpText(
      "after",
      `${examples(
        "spillway batch run items.csv --job nightly --key id --prompt 'Label this: {{text}}' \\",
        "  --endpoint http://127.0.0.1:8080/v1 --model small --budget free --out labels.jsonl",
        "spillway batch run items.jsonl --job review --key id --prompt 'Review: {{diff}}' \\",
        "  --provider claude --model haiku --keep 30 --out reviews.jsonl",
      )}\n\nExit codes: 0 every item (within --limit) is done, 75 some are deferred, 1 some failed or it was stopped, 2 bad input.`,
    )
    .action(async (file: string, { json, wait, dryRun, ...options }: RunOptions) => {
      const spec = await toSpec(file, options);
      if (dryRun) {
        const { plan, ...counts } = await callOnce("batch_preview", spec).catch(withFlagNames);
        return print({ json }, { ...plan, ...counts }, () => [
          ...counts.notices.map(asOneLine),
          ...planLines(plan),
        ]);
      }
      const { followBatch } = await import("../batch-foreground.ts");
      await followBatch(spec.job, { json, wait }, (call) =>
        call("batch_run", spec).catch(withFlagNames),
      );
    });

  batch
    .command("resume <job>")
    .description("run a batch's unfinished and failed items, without its file")
    .option("--wait", WAIT)
    .option("--run-what-fits", RUN_WHAT_FITS)
    .addOption(jsonOption())
    .action(
      async (
        job: string,
        { runWhatFits, ...options }: FollowOptions & Pick<Spec, "runWhatFits">,
      ) => {
        const { followBatch } = await import("../batch-foreground.ts");
        await followBatch(job, options, (call) => call("batch_run_again", { job, runWhatFits }));
      },
    );
}

async function toSpec(file: string, options: RunOptions): Promise<Spec> {
  const { provider, account, endpoint, keyEnv, model, effort, acceptModel, budget, ...others } =
    options;
  const { reroute, rerouteModel, rerouteBudget, rerouteKeyEnv, promptFile, timeout, ...rest } =
    others;
  if (reroute === undefined && (rerouteModel ?? rerouteBudget ?? rerouteKeyEnv)) {
    throw new OperationError("invalid", "The --reroute-… options need --reroute.");
  }
  return {
    ...rest,
    file,
    cwd: process.cwd(),
    prompt: rest.prompt ?? (await promptIn(promptFile)),
    timeoutMinutes: timeout,
    target: { provider, account, endpoint, keyEnv, model, effort, acceptModel, budget },
    reroute:
      reroute === undefined
        ? undefined
        : {
            ...targetNamed(reroute, endpoint && model),
            ...(rerouteModel && { model: rerouteModel }),
            budget: rerouteBudget,
            keyEnv: rerouteKeyEnv,
          },
  };
}

/** Another endpoint serves the same model unless told otherwise. */
function targetNamed(name: string, model: string | undefined): Target {
  if (name.includes("/")) return { endpoint: name, model };
  return name.includes(":") ? { account: name } : { provider: name };
}

async function promptIn(file: string | undefined): Promise<string> {
  if (file === undefined) throw new OperationError("invalid", "Give --prompt or --prompt-file.");
  if (!statOf(file)) throw new OperationError("not-found", `There is no file ${file}.`);
  const { decodeUserText } = await import("#main/system/user-text.ts");
  return decodeUserText(readFileSync(file), file).replace(/\r\n?/g, "\n").trimEnd();
}
