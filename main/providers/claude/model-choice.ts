import { join } from "node:path";
import { attempt } from "es-toolkit";
import { without } from "#main/system/environment.ts";
import { projectFolders, readText } from "#main/system/files.ts";
import {
  CannotFollow,
  type Invocation,
  type LaunchCommand,
  type ModelChoice,
  type Rewrite,
} from "../launch-syntax.ts";
import { nameIn } from "../settings-files.ts";
import { parse } from "./arguments.ts";
import { EFFORTS } from "./models.ts";
import { resumedModel } from "./resumed.ts";
import {
  type ClaudeSettings,
  directoryIn,
  lastSet,
  type SettingsFile,
  settingsInForce,
  variablesIn,
} from "./settings.ts";
import { aliasVariable, EFFORT_VARIABLE } from "./variables.ts";

export function modelChoice(
  invocation: Invocation,
  files: readonly SettingsFile[],
  directory: string,
): Omit<LaunchCommand, "ownSignIn"> {
  const line = parse(invocation);
  const env = { ...invocation.env, ...variablesIn(files) };
  const agent = line.value("--agent") ?? lastSet(files, (settings) => settings.agent);
  const chosen =
    line.value("--model") ??
    (agent && modelOfAgent(agent, invocation, directory)) ??
    nameIn(env.ANTHROPIC_MODEL) ??
    resumedModel(invocation, directory) ??
    lastSet(files, (settings) => settings.model);
  const named =
    (chosen ?? "default") === "default" ? (nameIn(env.ANTHROPIC_DEFAULT_MODEL) ?? chosen) : chosen;
  const model = named && (nameIn(env[aliasVariable(named)]) ?? named);

  const forced = nameIn(env[EFFORT_VARIABLE]);
  const asked =
    EFFORT_VARIABLE in variablesIn(files) && forced ? null : (forced ?? line.value("--effort"));
  const saved = forced ?? lastSet(files, (settings) => savedEffortFor(model, settings));
  return { model, effort: known(asked), savedEffort: known(saved) };
}

export function withModel(invocation: Invocation, { model, effort }: ModelChoice): Rewrite {
  let { args } = invocation;
  if (model !== null) args = parse({ args }).with(["--model", model]);
  if (effort !== null) args = parse({ args }).with(["--effort", effort]);

  const defeating = [
    ...(model === null ? [] : [aliasVariable(model)]),
    ...(effort === null ? [] : [EFFORT_VARIABLE]),
  ];
  const env = without(invocation.env, defeating);
  const line = parse({ args });
  const saved = variablesIn(settingsInForce(line, invocation, directoryIn(env)));
  const stubborn = defeating.filter((name) => saved[name]);
  if (stubborn.length === 0) return { args, env };

  // A settings file sets them again, and only stronger settings can blank them.
  const [, given] = attempt(() => JSON.parse(line.value("--settings") ?? "{}") as ClaudeSettings);
  if (!given) throw new CannotFollow(`the settings fix ${stubborn.join(" and ")}`);
  const blanked = { ...given.env, ...Object.fromEntries(stubborn.map((name) => [name, ""])) };
  return { args: line.with(["--settings", JSON.stringify({ ...given, env: blanked })]), env };
}

/** Claude ignores any other. */
function known(effort: string | null): string | null {
  return EFFORTS.find((level) => level === effort?.toLowerCase()) ?? null;
}

function savedEffortFor(model: string | null, settings: ClaudeSettings): unknown {
  const own = Object.entries(settings.modelSettings ?? {}).find(
    ([id]) => model && id.includes(model.replace(/\[.*/, "")),
  );
  return own?.[1]?.effortLevel ?? settings.effortLevel;
}

/** Null for an agent that leaves the model to the launch, or whose file is not found by its name. */
function modelOfAgent(name: string, invocation: Invocation, directory: string): string | null {
  const [, inline] = attempt(
    () => JSON.parse(parse(invocation).value("--agents") ?? "{}") as Record<string, ClaudeSettings>,
  );
  const definition = [
    ...projectFolders(invocation.cwd).map((folder) => join(folder, ".claude")),
    directory,
  ]
    .map((folder) => readText(join(folder, "agents", `${name}.md`)))
    .find(Boolean);
  const header = definition?.split(/^---\s*$/m)[1] ?? "";
  const model = nameIn(inline?.[name]?.model ?? /^model:[ "']*([^\s"']+)/m.exec(header)?.[1]);
  return model === "inherit" ? null : model;
}
