import { resolve } from "node:path";
import { type Env, expandHome, without } from "#main/system/environment.ts";
import type { CommandLine } from "../command-line.ts";
import {
  type CrossingFlags,
  NO_EXTRAS,
  refuseToEnter,
  refuseToLeave,
  widerDefault,
} from "../crossing.ts";
import { present } from "../customizations.ts";
import {
  type Invocation,
  noEqual,
  noSuchLimit,
  type Permission,
  type PortableLaunch,
  refuseSlashCommand,
  type Rewrite,
} from "../launch-syntax.ts";
import { isHeadless, parse, RESUMING_FLAGS, rulesIn, workingFolder } from "./arguments.ts";
import { approvesByDefault, directoryIn, settingsIn } from "./config.ts";
import { ALLOW_ALL_VARIABLE, allowsAllTools } from "./variables.ts";

const FLAGS: CrossingFlags = {
  portable: `-C --add-dir --additional-mcp-config --allow-all --allow-all-paths --allow-all-tools
    --allow-all-urls --allow-tool --allow-url --assisted-approval --attachment --autopilot --banner
    --context --deny-tool --deny-url --disable-builtin-mcps --disable-mcp-server --disallow-temp-dir
    --experimental --interactive --log-dir --log-level --mode --model --name --no-ask-user
    --no-auto-update --no-color --no-custom-instructions --no-mouse --plan --plugin-dir --prompt
    --reasoning-effort --screen-reader --silent --stream --trust-folder`.split(/\s+/),
  resume: RESUMING_FLAGS,
  format: ["--output-format", "text"],
};

const IMAGE = /\.(png|jpe?g|gif|webp)$/i;

/** Without the second, it could write anywhere in the temporary folder too. */
const EDITING = ["--allow-tool=write", "--disallow-temp-dir"];

const FLAGS_OF_PERMISSION: Record<Permission, string[]> = {
  // With no rule, it would still do all that the user has ever approved for good.
  "read-only": ["--deny-tool=write", "--deny-tool=shell"],
  ask: [],
  edit: EDITING,
  // Its own reviewer is an experiment, which a flag would switch on for good.
  auto: EDITING,
  full: ["--allow-all"],
};

export function toPortable(invocation: Invocation, directory: string): PortableLaunch {
  const line = parse(invocation);
  if (line.has("--max-ai-credits")) throw noSuchLimit("--max-ai-credits");
  refuseToLeave(line, FLAGS, line.leadingWords[0]);

  // A hand-over gives its prompt after `--`.
  const prompt = (line.words[0] ?? line.value("--prompt") ?? line.value("--interactive")) || null;
  refuseSlashCommand(prompt);

  const { env } = invocation;
  const cwd = workingFolder(line, invocation.cwd);
  const paths = (flag: string): string[] =>
    line.values(flag).map((path) => resolve(cwd, expandHome(path, env)));
  const images = paths("--attachment");
  if (!images.every((file) => IMAGE.test(file))) throw noEqual("an attachment that is no image");

  const headless = isHeadless(line, invocation);
  const allowsTools =
    line.has("--allow-all", "--allow-all-tools") ||
    allowsAllTools(env) ||
    (!headless && approvesByDefault(directory));
  const asked = permissionOf(line, allowsTools, !headless && savedModeOf(directory));
  return {
    ...NO_EXTRAS,
    prompt,
    headless,
    permission: headless && asked === "ask" ? "read-only" : asked,
    cwd,
    extraFolders: paths("--add-dir"),
    images,
    waitsForStdin: headless && !line.has("--prompt"),
    ignoresStdin: line.has("--prompt"),
    losses: present({
      "the commands that it may run unasked":
        asked !== "full" &&
        (allowsTools || rulesIn(line, "--allow-tool").some((rule) => rule.startsWith("shell"))),
      autopilot: line.has("--autopilot") || line.value("--mode") === "autopilot",
    }),
  };
}

export function fromPortable(launch: PortableLaunch, _: string, env: Env): Rewrite {
  const { prompt, headless, permission, extraFolders, images = [] } = launch;
  refuseToEnter("Copilot", headless ? { ...launch, images: [] } : launch, { takesFolders: true });
  const directory = directoryIn(env);
  if (!headless && permission !== "full" && approvesByDefault(directory))
    throw widerDefault(settingsIn(directory).file);

  const flags = [
    ...FLAGS_OF_PERMISSION[permission],
    ...extraFolders.map((folder) => `--add-dir=${folder}`),
    ...images.map((file) => `--attachment=${file}`),
  ];
  const narrowed = without(env, [ALLOW_ALL_VARIABLE]);
  if (!headless)
    return {
      args: [...flags, ...(prompt === null ? [] : [`--interactive=${prompt}`])],
      env: narrowed,
    };

  return {
    args: [...flags, "--silent", `--prompt=${prompt ?? ""}`],
    env: narrowed,
    stdinIntoPrompt: true,
    closeSilentStdin: prompt !== null && !launch.waitsForStdin,
  };
}

function savedModeOf(directory: string): string | undefined {
  return settingsIn(directory).settings?.defaultMode;
}

function permissionOf(line: CommandLine, allowsTools: boolean, savedMode: unknown): Permission {
  const plans = line.has("--plan") || (line.value("--mode") ?? savedMode) === "plan";
  if (plans || rulesIn(line, "--deny-tool").includes("write")) return "read-only";

  // With every tool alone, it is still kept to its folders and off the network.
  const allowsAll =
    line.has("--allow-all") ||
    ["tools", "paths", "urls"].every((kind) => line.has(`--allow-all-${kind}`));
  if (allowsAll) return line.has("--assisted-approval") ? "auto" : "full";
  return allowsTools || rulesIn(line, "--allow-tool").includes("write") ? "edit" : "ask";
}
