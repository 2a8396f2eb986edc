import { type Command, Option } from "commander";
import { factsForLaunch } from "#main/launch/gate.ts";
import { RuleLister } from "#main/launch/rule-listings.ts";
import { LAUNCH_OVERRIDE } from "#main/policy/stored-controls.ts";
import { currentFolder } from "#main/system/environment.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { RuleListing } from "#shared/operations/rules.ts";
import type { Call, Input } from "#shared/operations/table.ts";
import { counted } from "#shared/quota/words.ts";
import type { Rule } from "#shared/rules/rule.ts";
import { reasonBeside } from "#shared/rules/status-words.ts";
import { templatesFor } from "#shared/rules/templates.ts";
import { formatInstant } from "#shared/time.ts";
import { installation } from "../installation.ts";
import { examples, type JsonOption, jsonOption, minutes, wholeNumber } from "../options.ts";
import { print, printJson, printText } from "../print.ts";
import { paint, say, type Tone } from "../say.ts";
import { callOnce, withCore } from "../with-core.ts";
import { withStore } from "../with-store.ts";

interface SaveOptions extends JsonOption {
  id?: string;
  position?: number;
  template?: string;
  accept?: boolean;
}

const EXAMPLES = examples(
  "spillway rules save --template keep-working",
  "spillway rules save --template another-provider",
  `spillway rules save '{"condition":{"provider":"claude","percent":95},"action":{"kind":"block-launch","scope":"scheduled"}}'`,
  `spillway rules save --id overflow '{"condition":{"percent":90}}' --position 1`,
  `spillway rules save --id overflow '{"enabled":false}'`,
  "spillway rules export > rules.json",
  "spillway rules import rules.json",
);

export function addRules(program: Command): void {
  const rules = program
    .command("rules")
    .description("list and change the quota rules")
    .addHelpText("after", EXAMPLES);

  rules
    .command("list", { isDefault: true })
    .description("list the rules, first to last")
    .addOption(jsonOption())
    .action(list);

  rules
    .command("save [rule]")
    .description("save one rule, given as JSON, a file or - for stdin")
    .option("--id <id>", "change only the fields given, in the rule with this id")
    .option("--position <n>", "its priority; 1 is first", wholeNumber)
    .addOption(
      new Option("--template <name>", "start from a template").choices([
        "keep-working",
        "another-provider",
        "lighter-model",
        "another-account",
      ]),
    )
    .option("--accept", "with keep-working: change CLI without the restrictions that cannot follow")
    .addOption(jsonOption())
    .addHelpText("after", EXAMPLES)
    .action((source: string | undefined, options: SaveOptions) =>
      withCore(async (call) => {
        if (options.template && (source ?? options.id))
          throw new OperationError("invalid", "Give a template or a rule, not both.");
        if (options.template === "keep-working") return keepWorking(call, options);
        print(options, await save(call, source, options), ({ rule }) => [
          "Saved.",
          ...ruleLines(rule),
        ]);
      }),
    );

  rules
    .command("delete <id>")
    .description("delete a rule")
    .addOption(jsonOption())
    .action(async (ruleId: string, options: JsonOption) => {
      print(
        options,
        await callOnce("quota_rules_delete", { ruleId }),
        ({ remaining }) => `Deleted. ${counted(remaining, "rule")} left.`,
      );
    });

  rules
    .command("export")
    .description("print every rule as a JSON array")
    .addOption(jsonOption())
    .action(async () => {
      const listed = await callOnce("quota_rules_list", {});
      printJson(listed.rules.map(asStored));
    });

  rules
    .command("import <file>")
    .description("replace all rules with a JSON array, all or nothing")
    .addOption(jsonOption())
    .action(async (file: string, options: JsonOption) => {
      const given = await read(file);
      if (!Array.isArray(given)) {
        throw new OperationError(
          "invalid",
          "An import replaces all rules, so it must be an array. `rules save` adds one.",
        );
      }
      print(
        options,
        await callOnce("quota_rules_replace", { rules: given }),
        (saved) => `Imported ${counted(saved.rules.length, "rule")}.`,
      );
    });

  rules
    .command("replay <rule>")
    .description("tell when a rule (JSON, a file or -) would have acted")
    .option("--days <n>", "how far back", wholeNumber, 7)
    .addOption(jsonOption())
    .action(async (source: string, options: JsonOption & { days: number }) => {
      const replay = await callOnce("quota_rule_replay", {
        rule: await read(source),
        days: options.days,
      });
      print(options, replay, ({ text, spans }) => [
        text,
        ...spans.map(({ from, to }) => `  ${formatInstant(from)} to ${formatInstant(to)}`),
      ]);
    });

  rules
    .command("pause")
    .description("pause every rule for a while")
    .addOption(new Option("--for <time>", "how long").argParser(minutes).default(60, "1h"))
    .addOption(jsonOption())
    .action(async (options: JsonOption & { for: number }) => {
      const controls = await callOnce("quota_rules_pause", { minutes: options.for });
      print(
        options,
        controls,
        ({ pausedUntil }) => `Rules are paused until ${formatInstant(pausedUntil ?? "")}.`,
      );
    });

  rules
    .command("resume")
    .description("end a pause")
    .addOption(jsonOption())
    .action(async (options: JsonOption) =>
      print(
        options,
        await callOnce("quota_rules_pause", { minutes: null }),
        () => "Rules are in force.",
      ),
    );

  rules
    .command("recover")
    .description("set a damaged store aside, and start a new one with your rules")
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      const { recoverStore } = await import("#main/setup/recover.ts");
      print(options, await recoverStore(installation), ({ rules: count, lost, keptAs }) => [
        `Recovered ${counted(count, "rule")}. The damaged store is kept as ${keptAs}.`,
        ...(lost.length > 0 ? [`These parts of it could not be read: ${lost.join(", ")}.`] : []),
        "If the app or `spillway serve` is running, start it again.",
      ]);
    });
}

function list(options: JsonOption): Promise<void> {
  return withStore(async (store) => {
    if (options.json) printJson(await callOnce("quota_rules_list", {}));
    else {
      const rules = new RuleLister(store, factsForLaunch(store), currentFolder(store.env)).all();
      const none = "No rules yet. Try: spillway rules save --template keep-working";
      printText(rules.length > 0 ? rules.flatMap(ruleLines) : none);
    }

    // Seldom set, and asking would load every schema.
    const override =
      store.settings.get(LAUNCH_OVERRIDE) && (await callOnce("launch_controls", {})).override;
    if (override)
      say(`An override takes the place of redirects and changes: ${override.text}.`, "amber");
  });
}

async function read(source: string): Promise<unknown> {
  const { readRules } = await import("../rules-file.ts");
  return readRules(source);
}

async function keepWorking(call: Call, options: SaveOptions): Promise<void> {
  // A reading tells which accounts are signed in.
  await call("usage_refresh", { onlyIfOld: true });
  const { isOn: wasOn } = await call("keep_working_get", {});
  const saved = await call("keep_working_set", { on: true, acceptTargetSettings: options.accept });
  const accept =
    "Until you accept that, work stays on its own CLI. To accept, run: spillway rules save --template keep-working --accept";

  print(options, saved, ({ rules, unenforced }) => [
    wasOn
      ? "Keep working is on, with these rules:"
      : "Saved. Keep working is on, with these rules:",
    // The question is asked once, below.
    ...rules.flatMap((rule) =>
      ruleLines({
        ...rule,
        warnings: rule.warnings.filter(({ kind }) => kind !== "source-settings"),
      }),
    ),
    ...(unenforced.length > 0
      ? ["", ...[...unenforced, accept].map((line) => paint("amber", line))]
      : []),
  ]);
}

async function save(
  call: Call,
  source: string | undefined,
  { id, position, template }: SaveOptions,
): Promise<{ rule: RuleListing }> {
  if (template) {
    // A reading brings the CLI's list of models, from which a template chooses.
    await call("usage_refresh", { onlyIfOld: true });
    const { providers } = await call("providers_list", {});
    const draft = templatesFor(providers).find((candidate) => candidate.id === template)?.draft;
    return call("quota_rules_put", { rule: { id: template, ...draft }, position });
  }

  const onlyMoves = source === undefined && id !== undefined && position !== undefined;
  if (source === undefined && !onlyMoves && process.stdin.isTTY) {
    throw new OperationError(
      "invalid",
      "Give a rule as JSON, a file or --template. `spillway rules save --help` has examples.",
    );
  }
  const rule = onlyMoves ? {} : await read(source ?? "-");
  const fields = typeof rule === "object" && !Array.isArray(rule) ? rule : null;
  if (!fields)
    throw new OperationError(
      "invalid",
      "A rule is one JSON object. `rules import` takes an array.",
    );
  if (id === undefined && !("ruleId" in fields) && !("position" in fields))
    return call("quota_rules_put", { rule, position });

  const patch: Input<"quota_rules_save"> = {
    ...fields,
    ...(id && { ruleId: id }),
    ...(position !== undefined && { position }),
  };
  return call("quota_rules_save", patch);
}

function asStored({ id, name, enabled, condition, action }: Rule): Rule {
  return { id, name, enabled, condition, action };
}

const STATUS_TONES: Partial<Record<RuleListing["status"]["state"], Tone>> = {
  firing: "amber",
  stuck: "red",
  broken: "red",
};

function ruleLines({ position, id, title, sentence, status, warnings }: RuleListing): string[] {
  return [
    `${position}. ${paint("bold", title)}  ${paint("dim", id)}  ${paint(STATUS_TONES[status.state] ?? "dim", status.text)}`,
    `   ${sentence}`,
    ...[reasonBeside(status, warnings) ?? []].flat().map((reason) => `   ${reason}`),
    ...warnings.map(({ message }) => `   ${paint("amber", `! ${message}`)}`),
  ];
}
