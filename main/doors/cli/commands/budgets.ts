import { type Command, InvalidArgumentError } from "commander";
import { mapValues } from "es-toolkit";
import { budgetReports } from "#main/spend/budget-reports.ts";
import { allowancesOf } from "#shared/admission/batch-words.ts";
import type { BudgetWindow } from "#shared/admission/budget.ts";
import { describeRate, describeWindow } from "#shared/admission/words.ts";
import { localTimeZone } from "#shared/agents/vocabulary.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { BudgetReport } from "#shared/operations/ledger.ts";
import { describeReset } from "#shared/quota/words.ts";
import { tokenCount } from "../amounts.ts";
import { examples, type JsonOption, jsonOption, minutes } from "../options.ts";
import { columns, print, printJson, printText } from "../print.ts";
import { tellUses } from "../tell-uses.ts";
import { callOnce, withCore } from "../with-core.ts";
import { withStore } from "../with-store.ts";

const NO_LIMIT = "none";
type Limit = number | typeof NO_LIMIT;
const limitOf = (text: string): Limit => (text === NO_LIMIT ? text : tokenCount(text));

interface SetOptions extends JsonOption {
  tokens?: Limit;
  requests?: Limit;
  tokensPerMinute?: Limit;
  requestsPerMinute?: Limit;
  window?: BudgetWindow;
  timeZone?: string;
}

export function addBudgets(program: Command): void {
  const budgets = program
    .command("budgets")
    .description("keep allowances of tokens and requests for batches")
    .addHelpText(
      "after",
      examples(
        "spillway budgets set free --tokens 200000 --window daily --time-zone America/Los_Angeles",
        "spillway budgets set burst --tokens 50k --window 5h",
        "spillway budgets set trial --requests 1000 --window daily --requests-per-minute 20",
        "spillway budgets",
      ),
    );

  budgets
    .command("list", { isDefault: true })
    .description("show each budget's headroom")
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      if (options.json) return printJson(await callOnce("budgets_list", {}));
      const reports = await withStore(({ db }) => budgetReports(db));
      printText(
        reports.length === 0
          ? "There are no budgets. `spillway budgets set` makes one."
          : budgetLines(reports),
      );
    });

  budgets
    .command("set <name>")
    .description('make a budget, or change the parts that you give; "none" lifts a limit')
    .option("--tokens <n>", "the tokens that one window allows", limitOf)
    .option("--requests <n>", "the requests that one window allows", limitOf)
    .option("--tokens-per-minute <n>", "a rate that batches keep to", limitOf)
    .option("--requests-per-minute <n>", "a rate that batches keep to", limitOf)
    .option(
      "--window <window>",
      "daily, weekly, monthly, never, or a rolling length such as 5h",
      toWindow,
    )
    .option("--time-zone <zone>", "where the day turns (default: this machine's)")
    .addOption(jsonOption())
    .action(async (name: string, { json, window, timeZone, ...limits }: SetOptions) => {
      if (timeZone !== undefined && !(window && "timeZone" in window)) {
        throw new OperationError(
          "invalid",
          "--time-zone goes with a daily, weekly or monthly --window.",
        );
      }
      const saved = await callOnce("budgets_set", {
        name,
        ...mapValues(limits, (limit) => (limit === NO_LIMIT ? null : limit)),
        window: window && { ...window, ...(timeZone && { timeZone }) },
      });
      print({ json }, saved, () => budgetLines([saved]));
    });

  budgets
    .command("remove <name>")
    .description("remove a budget; its entries stay in the ledger")
    .addOption(jsonOption())
    .action((name: string, options: JsonOption) =>
      withCore(async (call) => {
        await tellUses(call, { kind: "budget", id: name });
        print(options, await call("budgets_delete", { name }), () => `Removed "${name}".`);
      }),
    );
}

export function budgetLines(budgets: readonly BudgetReport[]): string[] {
  return columns(
    budgets.map((budget) => [
      budget.name,
      allowancesOf(budget)
        .map(({ text }) => text)
        .join(", "),
      [describeWindow(budget.window), describeRate(budget)].filter(Boolean).join("; "),
      budget.resetsAt ? describeReset(Date.parse(budget.resetsAt), Date.now()) : "",
    ]),
  );
}

function toWindow(text: string): BudgetWindow {
  const kind = text.toLowerCase();
  if (kind === "never") return { kind };
  if (kind === "daily" || kind === "weekly" || kind === "monthly") {
    return { kind, timeZone: localTimeZone() };
  }
  if (/^\d/.test(kind)) return { kind: "rolling", hours: minutes(kind) / 60 };
  throw new InvalidArgumentError(
    "It must be daily, weekly, monthly, never, or a length such as 5h.",
  );
}
