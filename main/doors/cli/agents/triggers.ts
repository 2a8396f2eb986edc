import { type Command, Option } from "commander";
import { projectListings } from "#main/automation/listings.ts";
import type { Assignee, Trigger } from "#shared/agents/definitions.ts";
import { localTimeZone } from "#shared/agents/vocabulary.ts";
import { dotted, startWords } from "#shared/agents/words.ts";
import type { ProjectListing, TriggerListing } from "#shared/operations/agents.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { formatInstant } from "#shared/time.ts";
import { examples, type JsonOption, jsonOption, minutes } from "../options.ts";
import { columns, print } from "../print.ts";
import { paint, say } from "../say.ts";
import { callOnce, withCore } from "../with-core.ts";
import { withStore } from "../with-store.ts";
import { briefOf, type BriefOptions, withBriefOptions } from "./brief.ts";
import { followRun } from "./follow-run.ts";
import { type InProject, lookUp, named, projectOption, requireProject, within } from "./lookup.ts";

interface SaveOptions extends InProject, BriefOptions {
  agent?: string;
  team?: string;
  schedule?: string | false;
  timeZone?: string;
  catchUp?: boolean;
  webhook?: boolean;
  wait?: boolean;
  allowApiKey?: boolean;
  timeLimit?: number;
  enabled?: boolean;
}

const SWITCHES = {
  webhook: "start it by an HTTP call on this machine",
  wait: "when blocked, wait for the reset",
  "catch-up": "make up a missed time, once (on at first)",
  "allow-api-key": "let it use the API keys and tokens that it inherits",
  enabled: "let its schedule, webhook and rules start it (on at first)",
};

export function addTriggers(program: Command): void {
  const triggers = program
    .command("triggers")
    .description("briefs that start by hand, on a schedule, by a webhook or by a rule")
    .addHelpText(
      "after",
      examples(
        'spillway triggers save Nightly --agent Reviewer --schedule "0 3 * * *" --brief "Review the day\'s commits"',
        "spillway triggers run Nightly",
      ),
    );
  const command = (usage: string, description: string): Command =>
    triggers
      .command(usage)
      .description(description)
      .addOption(projectOption())
      .addOption(jsonOption());

  triggers.command("list").description("show every trigger").addOption(jsonOption()).action(list);

  const saving = withBriefOptions(
    command("save <name>", "add a trigger, or change the options given"),
  )
    .option("--agent <name>", "the saved agent that does it")
    .addOption(new Option("--team <name>", "the team that does it").conflicts("agent"))
    .option("--schedule <cron>", 'when, as in "0 9 * * 1-5"')
    .option("--no-schedule", "take the schedule off")
    .option("--time-zone <zone>", "the schedule's zone (at first: this machine's)")
    .option("--time-limit <length>", "for each agent (at first: 2h)", minutes)
    .action(save);
  for (const [flag, description] of Object.entries(SWITCHES))
    saving.option(`--${flag}`, description).option(`--no-${flag}`, "the opposite");

  command("run <name>", "run a trigger here, and print its answer").action(
    (wanted: string, options: InProject) =>
      withCore(async (call) => {
        const { id } = await lookUp(call, "triggers", wanted, options);
        await followRun(call, options, () => call("triggers_run", { id }));
      }),
  );

  command("webhook <name>", "show a webhook's address and secret")
    .option("--renew", "replace the secret first")
    .action((wanted: string, options: InProject & { renew?: boolean }) =>
      withCore(async (call) => {
        const { id } = await lookUp(call, "triggers", wanted, options);
        if (options.renew) await call("webhook_renew", { id });
        const webhook = await call("webhook_get", { id });
        print(options, webhook, ({ url, secret }) =>
          columns([
            ["Address", url],
            ["Secret", secret],
          ]),
        );
        if (!webhook.isListening) say("Nothing listens yet. Start the app or `spillway serve`.");
      }),
    );

  command("remove <name>", "remove a trigger and its runs").action(
    (wanted: string, options: InProject) =>
      withCore(async (call) => {
        const trigger = await lookUp(call, "triggers", wanted, options);
        await call("triggers_remove", { id: trigger.id });
        print(options, trigger, ({ name, rules }) => [
          `Removed the trigger "${name}".`,
          ...rules.map((title) => `The rule "${title}" now has nothing to run.`),
        ]);
      }),
  );
}

async function list(options: JsonOption): Promise<void> {
  const projects = options.json
    ? (await callOnce("projects_list", {})).projects
    : await withStore(projectListings);
  print(options, { triggers: projects.flatMap((each) => each.triggers) }, ({ triggers }) => {
    if (triggers.length === 0) return "No trigger yet. Add one with `spillway triggers save`.";
    return columns([
      ["ID", "PROJECT", "STARTS", "LAST RUN"].map((heading) => paint("dim", heading)),
      ...triggers.map((trigger) => [
        trigger.id,
        trigger.projectId,
        timingWords(trigger),
        trigger.lastRun
          ? `${trigger.lastRun.status}, ${formatInstant(trigger.lastRun.startedAt)}`
          : "never",
      ]),
    ]);
  });
}

function save(name: string, options: SaveOptions): Promise<void> {
  return withCore(async (call) => {
    const project = await requireProject(call, options.project);
    const old = named(project.triggers, name);
    const { id } = await call("triggers_save", {
      id: old?.id,
      projectId: project.id,
      name: old?.name ?? name,
      brief: (await briefOf(options)) ?? old?.brief ?? "",
      assignee: assigneeOf(options, project, old),
      schedule: scheduleOf(options, old),
      webhook: options.webhook ?? old?.webhook,
      enabled: options.enabled ?? old?.enabled,
      waitForReset: options.wait ?? old?.waitForReset,
      allowApiKey: options.allowApiKey ?? old?.allowApiKey,
      timeLimitMinutes: options.timeLimit ?? old?.timeLimitMinutes,
    });

    const { projects } = await call("projects_list", {});
    const saved = projects.flatMap((each) => each.triggers).find((each) => each.id === id);
    if (saved) print(options, saved, () => `Saved "${saved.name}" (${id}): ${timingWords(saved)}.`);
  });
}

function assigneeOf(
  { agent, team }: SaveOptions,
  project: ProjectListing,
  old?: Trigger,
): Assignee {
  if (agent) return { kind: "agent", id: within(project, "agents", agent).id };
  if (team) return { kind: "team", id: within(project, "teams", team).id };
  if (old) return old.assignee;
  throw new OperationError("invalid", "Say who does it, with --agent or --team.");
}

function scheduleOf(options: SaveOptions, old?: Trigger): Trigger["schedule"] {
  const cron = options.schedule ?? old?.schedule?.cron ?? false;
  if (cron === false) return null;
  return {
    cron,
    timeZone: options.timeZone ?? old?.schedule?.timeZone ?? localTimeZone(),
    catchUp: options.catchUp ?? old?.schedule?.catchUp ?? true,
  };
}

function timingWords(trigger: TriggerListing): string {
  const { enabled, nextRunAt } = trigger;
  return dotted([
    startWords(trigger),
    nextRunAt && `next ${formatInstant(nextRunAt)}`,
    !enabled && "off",
  ]);
}
