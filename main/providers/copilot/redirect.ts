import { difference, differenceWith, isEqual } from "es-toolkit";
import type { CommandLine } from "../command-line.ts";
import { areShared, type Directories } from "../conversation-files.ts";
import { planCopy } from "../copy-conversation.ts";
import { widerDefault } from "../crossing.ts";
import { CannotFollow, type Invocation, type Rewrite } from "../launch-syntax.ts";
import { listIn } from "../settings-files.ts";
import { missingSettings } from "../sharing/lacks.ts";
import { argsWithout, isHeadless, parse, RESUMING_FLAGS, workingFolder } from "./arguments.ts";
import { approvesByDefault, fixedRestrictions, hookFiles, settingsIn } from "./config.ts";
import { copilotSessions, resumedIn } from "./sessions.ts";
import { COPILOT_SET_UP, lacks } from "./set-up.ts";

export function redirect(invocation: Invocation, directories: Directories): Rewrite {
  const { from, to } = directories;
  const line = parse(invocation);
  if (line.has("--connect")) throw new CannotFollow("--connect ties the launch to this account");
  if (!isHeadless(line, invocation) && approvesByDefault(to) && !approvesByDefault(from))
    throw widerDefault(settingsIn(to).file);

  const flags = missingRestrictions(line, directories);
  const losses = [...missingSettings(COPILOT_SET_UP, directories), ...lacks(directories)];
  const unchanged = { args: [...flags, ...invocation.args], losses };
  if (!line.has(...RESUMING_FLAGS) || areShared(copilotSessions, directories)) return unchanged;

  // An earlier launch may have been redirected too, so it can be on either side.
  const id = resumedIn([from, to], line, workingFolder(line, invocation.cwd))?.id;
  if (!id && line.has("--session-id")) return unchanged;
  if (!id) throw new CannotFollow("only a conversation that is named, or continued, can go along");
  return {
    args: [...flags, `--resume=${id}`, ...argsWithout(line, ...RESUMING_FLAGS)],
    prepare: planCopy(copilotSessions, id, directories),
    losses,
  };
}

/** Flags that give the other account, for this launch, the limits that the user set on this one. */
function missingRestrictions(line: CommandLine, { from, to }: Directories): string[] {
  const [ours, theirs] = [settingsIn(from), settingsIn(to)];
  const there = [theirs, ...hookFiles(to)].flatMap(({ settings }) =>
    fixedRestrictions(settings ?? {}),
  );
  for (const { file, settings } of [ours, ...hookFiles(from)]) {
    if (!settings) throw new CannotFollow(`${file} is not JSON, so its rules cannot follow`);
    if (differenceWith(fixedRestrictions(settings), there, isEqual).length > 0)
      throw new CannotFollow(`the other account lacks the rules in ${file}`);
  }

  const missing = (key: "deniedUrls" | "disabledMcpServers", flag: string): string[] =>
    difference(listIn(ours.settings?.[key]), [
      ...listIn(theirs.settings?.[key]),
      ...line.values(flag),
    ]).map((value) => `${flag}=${value}`);
  return [
    ...missing("deniedUrls", "--deny-url"),
    ...missing("disabledMcpServers", "--disable-mcp-server"),
  ];
}
