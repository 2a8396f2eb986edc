import { type Command, InvalidArgumentError, Option } from "commander";
import type { Call, Input } from "#shared/operations/table.ts";
import { WINDOWS } from "#shared/quota/gauge.ts";
import { GROUPINGS } from "#shared/spend/words.ts";
import { examples, type JsonOption, jsonOption, minutes, wholeNumber } from "../options.ts";
import { print } from "../print.ts";
import { isTerminal, say } from "../say.ts";
import { readingNotes, spendLines } from "../spend-view.ts";
import { callOnce, withCore } from "../with-core.ts";

type ShowOptions = JsonOption & Omit<Input<"spend_report">, "accountId"> & { account?: string };

export function addSpend(program: Command): void {
  const spend = program
    .command("spend")
    .description("show what used the quota, by project, model, day, account or conversation")
    .addHelpText(
      "after",
      examples(
        "spillway spend",
        "spillway spend --since 30d --by model",
        "spillway spend --provider claude --window session --by conversation",
      ),
    );

  spend
    .command("show", { isDefault: true })
    .description("show tokens, and each row's estimated share of a gauge")
    .option("--since <time>", "a length such as 5h or 30d, or a date (default: 7d)", since)
    .addOption(new Option("--by <what>", "what a row is").choices(GROUPINGS).default("project"))
    .option("--provider <id>", "only this provider")
    .option("--account <id>", "only this account")
    .addOption(
      new Option("--window <window>", "share out this gauge, since its last reset").choices(
        WINDOWS,
      ),
    )
    .option("--pool <group>", "share out the gauge of this model group")
    .option("--limit <n>", "at most this many rows", wholeNumber)
    .addOption(jsonOption())
    .action(({ json, account, ...question }: ShowOptions) =>
      withCore(async (call) => {
        const endProgress = showProgress(call);
        const report = await call("spend_report", { ...question, accountId: account }).finally(
          endProgress,
        );
        print({ json }, report, spendLines);
        for (const note of readingNotes(report.reading)) say(note, "amber");
      }),
    );

  for (const [name, enabled, description, done] of [
    ["on", true, "count tokens in the CLIs' conversation files", "Conversation files are read."],
    [
      "off",
      false,
      "stop reading them, and keep the counts",
      "Conversation files are no longer read.",
    ],
  ] as const) {
    spend
      .command(name)
      .description(description)
      .addOption(jsonOption())
      .action(async (options: JsonOption) =>
        print(options, await callOnce("spend_switch", { enabled }), () => done),
      );
  }

  spend
    .command("forget")
    .description("delete every count that was kept, and stop reading")
    .addOption(jsonOption())
    .action(async (options: JsonOption) =>
      print(
        options,
        await callOnce("spend_forget", {}),
        () => "The counts are deleted, and reading is off. `spillway spend on` starts afresh.",
      ),
    );
}

function since(text: string): string {
  if (/^\d{4}-|^\d+w$/.test(text)) return text;
  try {
    return `${minutes(text).toFixed(2)}m`;
  } catch {
    throw new InvalidArgumentError(
      "It must be a length such as 5h or 7d, or a date such as 2026-12-31.",
    );
  }
}

/** Returns the function that takes it off the screen. */
function showProgress(call: Call): () => void {
  if (!isTerminal("stderr")) return () => {};

  const write = (text: string): void => void process.stderr.write(`\r\u001B[K${text}`);
  const timer = setInterval(() => {
    call("spend_status", {}).then(
      ({ progress }) =>
        progress !== null && write(`Reading conversations: ${Math.floor(progress * 100)}%`),
      () => clearInterval(timer),
    );
  }, 200);
  return () => {
    clearInterval(timer);
    write("");
  };
}
