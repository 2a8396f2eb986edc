import { isDeepStrictEqual } from "node:util";
import { difference, differenceWith } from "es-toolkit";
import type { CommandLine } from "../command-line.ts";
import { CannotFollow, type Invocation, type Rewrite } from "../launch-syntax.ts";
import { hostOf, parse, workingFolder } from "./arguments.ts";
import { configIn, fixedRestrictions, guardingHooks, savedMode } from "./config.ts";
import { grokSessions } from "./sessions.ts";

type Directories = { from: string; to: string };

export function redirect(invocation: Invocation, directories: Directories): Rewrite {
  const line = parse(invocation);
  const boundToAccount = line.has("--leader-socket") ? "--leader-socket" : hostOf(line);
  if (boundToAccount) throw new CannotFollow(`${boundToAccount} ties the launch to this account`);

  const flags = missingRestrictions(line, directories);
  if (!line.has("--resume", "--continue")) return { args: [...flags, ...invocation.args] };

  const wanted = { id: line.value("--resume"), cwd: workingFolder(line, invocation.cwd) };
  const { id, prepare } = grokSessions.follow(wanted, directories);
  const resumed = line.with(["--resume", id], ({ name }) =>
    ["--resume", "--continue"].includes(name),
  );
  return { args: [...flags, ...resumed], prepare };
}

/** Flags that give the other account, for this launch, the limits that the user set on this one. */
function missingRestrictions(line: CommandLine, { from, to }: Directories): string[] {
  const { file, settings: ours } = configIn(from);
  if (!ours) throw new CannotFollow(`${file} is not TOML, so its deny rules cannot follow`);
  const theirs = configIn(to).settings ?? {};

  const hooksThere = guardingHooks(to).map(({ text }) => text);
  const lacking =
    differenceWith(fixedRestrictions(ours), fixedRestrictions(theirs), isDeepStrictEqual).length > 0
      ? file
      : guardingHooks(from).find(({ text }) => !hooksThere.includes(text))?.file;
  if (lacking) throw new CannotFollow(`the other account lacks the rules in ${lacking}`);

  const denied = difference(ours.permission?.deny ?? [], [
    ...(theirs.permission?.deny ?? []),
    ...line.values("--deny"),
  ]);
  const keepsMode =
    savedMode(from) === savedMode(to) || line.has("--permission-mode", "--always-approve");
  return [
    ...denied.flatMap((rule) => ["--deny", rule]),
    ...(keepsMode ? [] : ["--permission-mode", savedMode(from)]),
  ];
}
