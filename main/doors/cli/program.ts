import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { examples } from "./options.ts";
import { outputStream } from "./print.ts";

type Entry = [names: string[], load: () => Promise<(program: Command) => void>];

/** In the order of the help. */
const COMMANDS: Entry[] = [
  [["usage"], async () => (await import("./commands/usage.ts")).addUsage],
  [["spend"], async () => (await import("./commands/spend.ts")).addSpend],
  [["accounts"], async () => (await import("./commands/accounts.ts")).addAccounts],
  [["rules"], async () => (await import("./commands/rules.ts")).addRules],
  [["folders"], async () => (await import("./commands/folders.ts")).addFolders],
  [["run", "explain"], async () => (await import("./commands/launching.ts")).addLaunching],
  [["handover", "running"], async () => (await import("./commands/handover.ts")).addHandOver],
  [["override"], async () => (await import("./commands/override.ts")).addOverride],
  [["shims"], async () => (await import("./commands/shims.ts")).addShims],
  [["plan"], async () => (await import("./commands/plan.ts")).addPlan],
  [["batch"], async () => (await import("./commands/batches.ts")).addBatches],
  [["budgets"], async () => (await import("./commands/budgets.ts")).addBudgets],
  [["ledger"], async () => (await import("./commands/ledger.ts")).addLedger],
  [["projects"], async () => (await import("./agents/projects.ts")).addProjects],
  [["agents"], async () => (await import("./agents/saved-agents.ts")).addSavedAgents],
  [["teams"], async () => (await import("./agents/teams.ts")).addTeams],
  [["triggers"], async () => (await import("./agents/triggers.ts")).addTriggers],
  [["runs"], async () => (await import("./agents/runs.ts")).addRuns],
  [["activity"], async () => (await import("./commands/activity.ts")).addActivity],
  [["doctor"], async () => (await import("./commands/doctor.ts")).addDoctor],
  [["bug-report"], async () => (await import("./commands/bug-report.ts")).addBugReport],
  [["open"], async () => (await import("./commands/open.ts")).addOpen],
  [["serve"], async () => (await import("./commands/serve.ts")).addServe],
  [["mcp"], async () => (await import("./commands/mcp.ts")).addMcp],
  [["phone"], async () => (await import("./commands/phone.ts")).addPhone],
  [["completion"], async () => (await import("./commands/completion.ts")).addCompletion],
];

/** With only the command that `word` names. For any other word, such as `--help`, with all. */
export async function createProgram(word = ""): Promise<Command> {
  const program = new Command("spillway")
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .showHelpAfterError("(--help shows the options, with examples)")
    .exitOverride()
    .configureOutput({ writeOut: (text) => outputStream().write(text) })
    .addHelpText(
      "after",
      `${examples(
        "spillway usage",
        "spillway rules save --template another-provider",
        "spillway shims install",
        'spillway explain -- claude -p "hello"',
      )}\n\nExit codes: 0 done, 1 failed, 2 bad usage or input, 75 held back by quota.`,
    );
  const named = COMMANDS.filter(([names]) => names.includes(word));
  for (const [, load] of named.length > 0 ? named : COMMANDS) (await load())(program);
  for (const group of program.commands) group.hook("preSubcommand", refuseUnknown);
  return program;
}

/** Commander would take a mistyped subcommand for an argument of the default one. */
function refuseUnknown(group: Command, chosen: Command): void {
  const [word = "-"] = group.args;
  const isKnown = word.startsWith("-") || [chosen.name(), ...chosen.aliases()].includes(word);
  if (isKnown || chosen.registeredArguments.length > 0) return;
  const names = group.commands.map((command) => command.name()).join(", ");
  group.error(`error: unknown command '${word}' (use ${names})`);
}
