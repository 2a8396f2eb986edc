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
  CannotFollow,
  type Invocation,
  type Permission,
  type PortableLaunch,
  refuseSlashCommand,
  type Rewrite,
} from "../launch-syntax.ts";
import { parse, SUBCOMMANDS, workingFolder } from "./arguments.ts";
import { configsInForce } from "./config.ts";

const FLAGS: CrossingFlags = {
  portable:
    "--print --model --force --auto-review --mode --plan --trust --workspace --add-dir".split(" "),
  resume: ["--resume", "--continue"],
  format: ["--output-format", "text"],
};

/** Cursor has no mode that asks before an edit, so "ask" narrows to its read-only one. */
const FLAGS_OF_PERMISSION: Record<Permission, string[]> = {
  "read-only": ["--mode", "ask"],
  ask: ["--mode", "ask"],
  edit: [],
  auto: ["--auto-review"],
  full: ["--force"],
};

export function toPortable(invocation: Invocation): PortableLaunch {
  const line = parse(invocation);
  const { terminal } = invocation;
  refuseToLeave(
    line,
    FLAGS,
    SUBCOMMANDS.find((word) => word === line.leadingWords[0]),
  );

  const prompt = line.words.join(" ") || null;
  refuseSlashCommand(prompt);
  return {
    ...NO_EXTRAS,
    prompt,
    headless: line.has("--print") || !terminal.stdin || !terminal.stdout,
    permission: permissionOf(line),
    cwd: workingFolder(line, invocation.cwd),
    extraFolders: line.values("--add-dir").map((folder) => resolve(invocation.cwd, folder)),
  };
}

export function fromPortable(launch: PortableLaunch, _scratch: string, env: Env): Rewrite {
  refuseToEnter("Cursor", launch, { takesFolders: true });
  const { prompt, headless, permission, extraFolders, cwd } = launch;
  // Its parser finds a subcommand even after `--`.
  if (SUBCOMMANDS.includes(prompt ?? ""))
    throw new CannotFollow(`Cursor would take "${prompt}" for a command`);

  if (permission === "edit" || permission === "auto") {
    const meant = permission === "auto" ? ["allowlist", "auto-review"] : ["allowlist"];
    const wider = configsInForce(cwd, env).find(
      ({ settings }) => !meant.includes(settings?.approvalMode ?? "allowlist"),
    );
    if (wider) throw widerDefault(wider.file);
  }
  const hasBoth = headless && prompt !== null;
  return {
    args: [
      ...(headless ? ["--print", "--output-format", "text"] : []),
      ...FLAGS_OF_PERMISSION[permission],
      ...extraFolders.flatMap((folder) => ["--add-dir", folder]),
      ...(prompt === null ? [] : ["--", prompt]),
    ],
    stdinIntoPrompt: hasBoth,
    closeSilentStdin: hasBoth && !launch.waitsForStdin,
  };
}

function permissionOf(line: CommandLine): Permission {
  if (line.has("--mode", "--plan")) return "read-only";
  if (line.has("--auto-review")) return "auto";
  return line.has("--force") ? "full" : "edit";
}
