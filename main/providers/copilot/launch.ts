import { type Invocation, type LaunchSyntax, signInBy } from "../launch-syntax.ts";
import { nameIn } from "../settings-files.ts";
import { argsWithout, HOST_FLAGS, isLaunch, parse, workingFolder } from "./arguments.ts";
import { settingsInForce } from "./config.ts";
import { customizations, withNotes } from "./customizations.ts";
import { fromPortable, toPortable } from "./portable.ts";
import { redirect } from "./redirect.ts";
import { restrict } from "./restrict.ts";
import { copilotSessions, cwdOf } from "./sessions.ts";
import { isPassedOver, OTHER_BACK_ENDS, TOKEN_VARIABLES } from "./variables.ts";

export const copilotLaunch: LaunchSyntax = {
  read(invocation, directory) {
    const line = parse(invocation);
    if (!isLaunch(line)) return null;

    const { env, cwd } = invocation;
    const saved = settingsInForce(directory, workingFolder(line, cwd));
    const setAmong = (names: string[]): string | undefined =>
      names.find((name) => env[name] && !isPassedOver(name, env));
    return {
      model: line.value("--model") ?? nameIn(env.COPILOT_MODEL) ?? nameIn(saved.model),
      effort: line.value("--reasoning-effort"),
      savedEffort: nameIn(saved.effortLevel),
      ownSignIn:
        signInBy("key", setAmong(OTHER_BACK_ENDS)) ??
        signInBy("token", setAmong(TOKEN_VARIABLES), line.has("--config-dir") && "--config-dir"),
    };
  },

  placesOf(invocation, directory) {
    const line = parse(invocation);
    const id = line.value("--resume") ?? line.value("--session-id");
    const resumed = copilotSessions.find(directory, id ?? "");
    const cwd = resumed && cwdOf(resumed);
    return [...line.values("-C"), ...line.values("--add-dir"), ...(cwd ? [cwd] : [])];
  },

  withModel({ args }, { model, effort, takesNoEffort }) {
    if (model !== null) args = parse({ args }).with(["--model", model]);
    if (takesNoEffort) return { args: argsWithout(parse({ args }), "--reasoning-effort") };
    return { args: effort === null ? args : parse({ args }).with(["--reasoning-effort", effort]) };
  },

  customizations,
  restrict,
  withNotes,
  movable,
  redirect,
  resumes: (invocation) => parse(invocation).has("--resume", "--continue"),
  toPortable,
  fromPortable,
};

function movable(invocation: Invocation): readonly string[] | null {
  const line = parse(invocation);
  return line.has("--prompt", ...HOST_FLAGS) || line.words.length > 0 ? null : invocation.args;
}
