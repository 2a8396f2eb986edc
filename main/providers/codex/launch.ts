import { type Invocation, type LaunchSyntax, signInBy } from "../launch-syntax.ts";
import { nameIn } from "../settings-files.ts";
import { overrides, parse, withOverride } from "./arguments.ts";
import { configInForce } from "./config.ts";
import { customizations, withNotes } from "./customizations.ts";
import { readRun } from "./json-output.ts";
import { fromPortable, toPortable } from "./portable.ts";
import { redirect, reopen, resumedModel, resumes } from "./redirect.ts";
import { restrict } from "./restrict.ts";
import { metaOf, rollouts } from "./rollouts.ts";

export const codexLaunch: LaunchSyntax = {
  read(invocation, directory) {
    const { line, isLaunch, headless, action } = parse(invocation);
    if (!isLaunch) return null;

    const { env, cwd } = invocation;
    const config = configInForce(line, cwd, directory);
    const backEnd = nameIn(config.model_provider) ?? "openai";
    // A company's gateway can pass the ChatGPT sign-in on.
    const isOwnBackEnd =
      backEnd !== "openai" && !config.model_providers?.[backEnd]?.requires_openai_auth;
    return {
      model:
        nameIn(action === "review" && config.review_model) ??
        line.value("--model") ??
        overrides(line).model ??
        resumedModel(invocation, directory) ??
        nameIn(config.model),
      effort: overrides(line).model_reasoning_effort ?? null,
      savedEffort: nameIn(config.model_reasoning_effort),
      ownSignIn:
        signInBy(
          "key",
          line.has("--oss") && "--oss",
          isOwnBackEnd && `model_provider "${backEnd}"`,
          headless && env.CODEX_API_KEY && "CODEX_API_KEY",
        ) ??
        signInBy(
          "token",
          env.CODEX_ACCESS_TOKEN && "CODEX_ACCESS_TOKEN",
          // A server on this machine has this machine's sign-in.
          /^wss?:\/\/(?!localhost\b|127\.|\[::1\])/.test(line.value("--remote") ?? "") &&
            "--remote",
        ),
    };
  },

  placesOf(invocation, directory) {
    const { line, action, operands } = parse(invocation);
    const resumed = action ? rollouts.find(directory, operands[0] ?? "") : undefined;
    const cwd = resumed && metaOf(resumed.log).cwd;
    return [...line.values("--cd"), ...line.values("--add-dir"), ...(cwd ? [cwd] : [])];
  },

  withModel({ args }, { model, effort }) {
    if (model !== null)
      args = parse({ args }).line.with(["-m", model], ({ name }) => name === "--model");
    if (effort !== null) args = withOverride(args, "model_reasoning_effort", effort);
    return { args };
  },

  customizations,
  restrict,
  withNotes,
  readRun,
  movable,
  redirect,
  reopen,
  resumes,
  toPortable,
  fromPortable,
};

/** Left to itself Codex hands its turns to a daemon, which would go on spending after a move. */
function movable(invocation: Invocation): readonly string[] | null {
  const { line, headless, action } = parse(invocation);
  const runsElsewhere =
    line.has("--remote", "--cloud") || action === "agents" || action === "queue";
  return headless || runsElsewhere ? null : line.with(["--no-daemon"]);
}
