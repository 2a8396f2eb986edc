import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { difference, omit } from "es-toolkit";
import { dataFolder } from "#main/store/data-folder.ts";
import { checksumOf } from "#main/system/checksum.ts";
import { replaceFile } from "#main/system/files.ts";
import type { CommandLine } from "../command-line.ts";
import { areShared, type Directories } from "../conversation-files.ts";
import { fetchNewTurns, planCopy } from "../copy-conversation.ts";
import { CannotFollow, type Invocation, type Rewrite } from "../launch-syntax.ts";
import { hasMore, missingSettings } from "../sharing/lacks.ts";
import { isCurrent } from "../sharing/mirror.ts";
import { parse, subcommandOf } from "./arguments.ts";
import { resumedTranscript } from "./resumed.ts";
import { CLAUDE_SET_UP, serverSignInsMissing } from "./set-up.ts";
import {
  accountSettings,
  type ClaudeSettings,
  defaultModeIn,
  settingsInForce,
} from "./settings.ts";
import { type FolderState, projectRoot, STATE_MIRROR, stateIn, stateOf } from "./state-file.ts";
import { projectFolder, transcripts } from "./transcripts.ts";

type Sides = Record<keyof Directories, FolderState>;

export function redirect(invocation: Invocation, directories: Directories): Rewrite {
  const line = parse(invocation);
  const boundToAccount =
    line.flags.find(({ name }) =>
      ["--from-pr", "--teleport", "--cloud", "--desktop"].includes(name),
    )?.name ?? subcommandOf(line);
  if (boundToAccount)
    throw new CannotFollow(`${boundToAccount} works on this account's own sessions`);

  const sides = statesOf(invocation, directories);
  const servers = missingServers(line, invocation, directories, sides);
  const flags = [
    ...missingRestrictions(line, invocation, directories, sides),
    ...missingPermissions(line, invocation, directories, sides),
    ...servers.args,
  ];
  const resumed = withConversation(line, invocation, directories);
  const memoryOn = (directory: string): string =>
    join(projectFolder(directory, projectRoot(invocation.cwd)), "memory");
  return {
    args: [...flags, ...resumed.args],
    prepare() {
      servers.prepare?.();
      resumed.prepare?.();
    },
    losses: [
      ...missingSettings(CLAUDE_SET_UP, directories),
      ...serverSignInsMissing(directories),
      ...(hasMore(memoryOn(directories.from), memoryOn(directories.to)) ? ["your memory"] : []),
    ],
  };
}

export function reopen(
  invocation: Invocation,
  to: string,
  others: readonly string[],
): readonly string[] {
  const line = parse(invocation);
  if (!line.has("--resume", "--continue")) return invocation.args;

  const wanted = { id: line.value("--resume"), cwd: invocation.cwd };
  for (const from of others) fetchNewTurns(transcripts, wanted, { from, to });
  return invocation.args;
}

/** The files can be of several MB, so they are not read where one is known to hold the other. */
function statesOf({ cwd, env }: Invocation, directories: Directories): Sides {
  const isMirrored = isCurrent(STATE_MIRROR, directories, env);
  const read = (directory: string): FolderState =>
    stateIn(cwd, isMirrored ? {} : stateOf(directory, env));
  return { from: read(directories.from), to: read(directories.to) };
}

/** Flags that give the other account, for this launch, the limits that the user set on this one. */
function missingRestrictions(
  line: CommandLine,
  invocation: Invocation,
  { from, to }: Directories,
  sides: Sides,
): string[] {
  const own = accountSettings(from);
  if (own?.settings === null)
    throw new CannotFollow(`${own.file} is not JSON, so its deny rules cannot follow`);

  const [ours, theirs] = [own?.settings, accountSettings(to)?.settings].map((settings) =>
    restrictionsOf(settings ?? {}),
  );
  const turnedOff = difference(sides.from.disabledServers, sides.to.disabledServers);
  const missing = {
    ...(!isDeepStrictEqual(ours, theirs) && ours),
    ...(turnedOff.length > 0 && {
      deniedMcpServers: turnedOff.map((serverName) => ({ serverName })),
    }),
  };
  const flags: string[] = [];
  const text = JSON.stringify(missing);
  if (Object.keys(missing).length > 0 && line.value("--settings") !== text) {
    if (line.has("--settings"))
      throw new CannotFollow("this account's deny rules cannot follow beside --settings");
    flags.push("--settings", text);
  }

  const [mode, modeThere] = [from, to].map((directory) =>
    defaultModeIn(settingsInForce(line, invocation, directory)),
  );
  if (mode !== modeThere && !line.has("--permission-mode", "--dangerously-skip-permissions")) {
    flags.push("--permission-mode", mode ?? "default");
  }
  return flags;
}

function restrictionsOf({ permissions, hooks, sandbox }: ClaudeSettings): ClaudeSettings | null {
  const { deny = [], ask = [] } = permissions ?? {};
  const restrictions = {
    ...(deny.length + ask.length > 0 && { permissions: { deny, ask } }),
    ...(hooks?.PreToolUse && { hooks: { PreToolUse: hooks.PreToolUse } }),
    ...(sandbox?.enabled && { sandbox }),
  };
  return Object.keys(restrictions).length > 0 ? restrictions : null;
}

/** Without its allow rules a headless job can do nothing, and still exits with 0. */
function missingPermissions(
  line: CommandLine,
  invocation: Invocation,
  directories: Directories,
  sides: Sides,
): string[] {
  const allowedOn = (side: keyof Directories): string[] => {
    const accountFile = join(directories[side], "settings.json");
    return settingsInForce(line, invocation, directories[side]).flatMap(({ file, settings }) => {
      const rules = (settings?.permissions as { allow?: string[] } | undefined)?.allow ?? [];
      // `Edit(/docs)` is relative to the file that holds it, and would mean another folder as a flag.
      if (file === accountFile) return rules.filter((rule) => !/\(\/(?!\/)/.test(rule));
      return sides[side].isTrusted ? rules : [];
    });
  };
  const present = [...allowedOn("to"), ...line.values("--allowedTools")];
  // With `=`, so that the list does not swallow the prompt.
  return difference(allowedOn("from"), present).map((rule) => `--allowedTools=${rule}`);
}

/** In a private file, as a command line is open to every user of the machine. */
function missingServers(
  line: CommandLine,
  { env, cwd }: Invocation,
  directories: Directories,
  { from, to }: Sides,
): Rewrite {
  const mcpServers = omit(from.servers, [...Object.keys(to.servers), ...from.disabledServers]);
  const usesSavedServers = !line.has("--strict-mcp-config", "--setting-sources");
  if (Object.keys(mcpServers).length === 0 || !usesSavedServers) return { args: [] };

  const name = checksumOf(JSON.stringify([directories, projectRoot(cwd)]));
  const file = join(dataFolder(env), "scratch", `servers-${name}.json`);
  return {
    args: [`--mcp-config=${file}`],
    prepare() {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      replaceFile(file, JSON.stringify({ mcpServers }), { mode: 0o600 });
    },
  };
}

function withConversation(
  line: CommandLine,
  invocation: Invocation,
  directories: Directories,
): Rewrite {
  const { args } = invocation;
  if (!line.has("--resume", "--continue")) return { args };

  const consent =
    line.has("--print") && !line.has("--allow-account-switch") ? ["--allow-account-switch"] : [];
  if (areShared(transcripts, directories)) return { args: [...consent, ...args] };

  // An earlier launch may have been redirected too, so the conversation can be on either side.
  const id = resumedTranscript(invocation, [directories.from, directories.to])?.id;
  if (!id) {
    throw new CannotFollow(
      "only a conversation that is resumed by its id or name, or continued, can go along",
    );
  }
  const resumed = line.with(
    ["--resume", id],
    ({ name }) => name === "--resume" || name === "--continue",
  );
  return { args: [...consent, ...resumed], prepare: planCopy(transcripts, id, directories) };
}
