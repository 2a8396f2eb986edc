import { resolve } from "node:path";
import type { Env } from "#main/system/environment.ts";
import type { CommandLine } from "../command-line.ts";
import {
  type CrossingFlags,
  NO_EXTRAS,
  refuseToEnter,
  refuseToLeave,
  widerDefault,
} from "../crossing.ts";
import {
  type Invocation,
  noEqual,
  type Permission,
  type PortableLaunch,
  refuseSlashCommand,
  type Rewrite,
} from "../launch-syntax.ts";
import { parse } from "./arguments.ts";
import { allowsMoreThan, defaultDirectory, settingsOf } from "./settings.ts";

const FLAGS: CrossingFlags = {
  portable:
    "--print --prompt-interactive --model --effort --mode --dangerously-skip-permissions --add-dir".split(
      " ",
    ),
  resume: ["--conversation", "--continue"],
  format: ["--output-format", "text"],
};

const FLAGS_OF_PERMISSION: Record<Permission, string[]> = {
  "read-only": ["--mode", "plan"],
  ask: [],
  edit: ["--mode", "accept-edits"],
  auto: ["--mode", "accept-edits"],
  full: ["--dangerously-skip-permissions"],
};

export function toPortable(invocation: Invocation): PortableLaunch {
  const line = parse(invocation);
  const { cwd } = invocation;
  refuseToLeave(line, FLAGS, line.words[0]);

  const headless = line.has("--print");
  const prompt = (line.value("--print") ?? line.value("--prompt-interactive")) || null;
  refuseSlashCommand(prompt);
  const permission = permissionOf(line);
  return {
    ...NO_EXTRAS,
    prompt,
    headless,
    permission: headless && permission === "ask" ? "read-only" : permission,
    cwd,
    extraFolders: line.values("--add-dir").map((folder) => resolve(cwd, folder)),
  };
}

export function fromPortable(launch: PortableLaunch, _scratch: string, env: Env): Rewrite {
  refuseToEnter("Antigravity", launch, { takesFolders: true });
  const { prompt, headless, permission, extraFolders } = launch;
  const settings = settingsOf(defaultDirectory(env));
  if (allowsMoreThan(permission, settings)) throw widerDefault(settings.file);

  const promptFlag = headless ? "--print" : "--prompt-interactive";
  return {
    args: [
      ...FLAGS_OF_PERMISSION[permission],
      ...extraFolders.flatMap((folder) => ["--add-dir", folder]),
      ...(headless || prompt !== null ? [`${promptFlag}=${prompt ?? ""}`] : []),
    ],
    stdinIntoPrompt: headless,
    closeSilentStdin: headless && prompt !== null && !launch.waitsForStdin,
  };
}

function permissionOf(line: CommandLine): Permission {
  const mode = line.value("--mode");
  if (mode === "plan") return "read-only";
  if (mode === "accept-edits") return "edit";
  if (mode !== null) throw noEqual(`the mode "${mode}"`);
  return line.has("--dangerously-skip-permissions") ? "full" : "ask";
}
