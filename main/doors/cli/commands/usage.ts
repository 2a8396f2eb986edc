import { type Command, InvalidArgumentError, Option } from "commander";
import { RunningAgents } from "#main/launch/running-agents.ts";
import { survey } from "#main/quota/accounts/survey.ts";
import { scanElsewhere } from "#main/quota/scanner/scan-elsewhere.ts";
import type { Store } from "#main/store/store.ts";
import type { Output } from "#shared/operations/table.ts";
import { MINUTE } from "#shared/time.ts";
import { examples, type JsonOption, jsonOption, wholeNumber } from "../options.ts";
import { print, printJson, printText } from "../print.ts";
import { agentOfPane, LINE_PARTS, type LinePart, usageLine } from "../usage-line.ts";
import { usageBars } from "../usage-view.ts";
import { callOnce } from "../with-core.ts";
import { withStore } from "../with-store.ts";

interface UsageOptions extends JsonOption {
  refresh?: boolean;
  format: "bars" | "line";
  show?: LinePart[];
  pane?: number;
}

export function addUsage(program: Command): void {
  program
    .command("usage")
    .description("show every account's gauges")
    .option("--refresh", "read now, unless the provider told us to back off")
    .addOption(
      new Option("--format <format>", "line suits a tmux or shell prompt")
        .choices(["bars", "line"])
        .default("bars"),
    )
    .addOption(
      new Option("--show <parts>", `what the line adds: ${LINE_PARTS.join(", ")}`)
        .argParser(lineParts)
        .implies({ format: "line" }),
    )
    .addOption(
      new Option("--pane <pid>", "mark the account of the agent under this process")
        .argParser(wholeNumber)
        .implies({ format: "line" }),
    )
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        "spillway usage --refresh",
        "tmux set -g status-right '#(spillway usage --format line --pane #{pane_pid})'",
        "spillway usage --format line --show window,reset,agent",
      ),
    )
    .action(async (options: UsageOptions) => {
      if (options.format === "line") return withStore((store) => printLine(store, options));
      print(options, await readUsage(options), ({ accounts }) => usageBars(accounts, Date.now()));
    });
}

function readUsage({ refresh }: UsageOptions): Promise<Output<"usage_refresh">> {
  return callOnce("usage_refresh", { onlyIfOld: !refresh });
}

/** It runs every few seconds, so like a shim it asks the store and not the core. */
async function printLine(store: Store, options: UsageOptions): Promise<void> {
  const { refresh, show = [], pane } = options;
  // A prompt must not wait for a provider, so it shows what is stored and reads for next time.
  let known = survey(store);
  if (refresh || !known.accounts.some(({ reading }) => reading)) {
    await readUsage(options);
    known = survey(store);
  } else await scanElsewhere(store, known.accounts, 5 * MINUTE);

  if (options.json) return printJson(await callOnce("usage_overview", {}));

  const wantsAgent = pane !== undefined || show.includes("agent");
  const agents = wantsAgent ? new RunningAgents(store.db).list() : [];
  const current = agentOfPane(agents, pane)?.accountId ?? null;
  printText(usageLine(known, { show, current, now: Date.now() }));
}

function lineParts(text: string): LinePart[] {
  return text.split(",").map((word) => {
    const part = LINE_PARTS.find((known) => known === word.trim().toLowerCase());
    if (!part) throw new InvalidArgumentError(`Use ${LINE_PARTS.join(", ")}, with commas between.`);
    return part;
  });
}
