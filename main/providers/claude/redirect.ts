import { isDeepStrictEqual } from "node:util";
import { attempt } from "es-toolkit";
import type { CommandLine } from "../command-line.ts";
import { CannotFollow, type Invocation, type Rewrite } from "../launch-syntax.ts";
import { parse, subcommandOf } from "./arguments.ts";
import {
  accountSettings,
  type ClaudeSettings,
  defaultModeIn,
  settingsInForce,
} from "./settings.ts";
import { conversationsAhead, findTranscript, latestConversation, planMove } from "./transcripts.ts";

type Directories = { from: string; to: string };

export function redirect(invocation: Invocation, directories: Directories): Rewrite {
  const line = parse(invocation);
  const boundToAccount =
    line.flags.find(({ name }) =>
      ["--from-pr", "--teleport", "--cloud", "--desktop"].includes(name),
    )?.name ?? subcommandOf(line);
  if (boundToAccount)
    throw new CannotFollow(`${boundToAccount} works on this account's own sessions`);

  const restricted = [...missingRestrictions(line, invocation, directories), ...invocation.args];
  return (
    withConversation(parse({ args: restricted }), invocation, directories) ?? { args: restricted }
  );
}

export function catchUp(invocation: Invocation, { from, to }: Directories): void {
  const line = parse(invocation);
  if (!line.has("--resume", "--continue")) return;
  // Copies that have parted already both stay as they are.
  for (const id of [...line.values("--resume"), ...conversationsAhead(from, to, invocation.cwd)])
    attempt(() => planMove(id, from, to)());
}

/** Flags that give the other account, for this launch, the limits that the user set on this one. */
function missingRestrictions(
  line: CommandLine,
  invocation: Invocation,
  { from, to }: Directories,
): string[] {
  const own = accountSettings(from);
  if (own?.settings === null)
    throw new CannotFollow(`${own.file} is not JSON, so its deny rules cannot follow`);

  const [ours, theirs] = [own?.settings, accountSettings(to)?.settings].map((settings) =>
    restrictionsOf(settings ?? {}),
  );
  const flags: string[] = [];
  if (ours && !isDeepStrictEqual(ours, theirs)) {
    if (line.has("--settings"))
      throw new CannotFollow("this account's deny rules cannot follow beside --settings");
    flags.push("--settings", JSON.stringify(ours));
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

function withConversation(
  line: CommandLine,
  { cwd }: Invocation,
  { from, to }: Directories,
): Rewrite | null {
  if (!line.has("--resume", "--continue")) return null;

  // An earlier launch may have been redirected too, so the latest conversation can be on either side.
  const id = line.has("--resume") ? line.value("--resume") : latestConversation([from, to], cwd);
  if (!id || !(findTranscript(from, id) ?? findTranscript(to, id))) {
    throw new CannotFollow(
      "only a conversation that is resumed by its id, or continued, can go along",
    );
  }
  const consent =
    line.has("--print") && !line.has("--allow-account-switch") ? ["--allow-account-switch"] : [];
  const resumed = line.with(
    ["--resume", id],
    ({ name }) => name === "--resume" || name === "--continue",
  );
  return { args: [...consent, ...resumed], prepare: planMove(id, from, to) };
}
