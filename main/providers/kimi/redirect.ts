import { isDeepStrictEqual } from "node:util";
import { differenceWith } from "es-toolkit";
import { widerDefault } from "../crossing.ts";
import { CannotFollow, type Invocation, type Rewrite } from "../launch-syntax.ts";
import { parse, subcommandOf } from "./arguments.ts";
import { configOf, restrictionsOf } from "./config.ts";
import { kimiSessions } from "./sessions.ts";

const MODES = ["manual", "yolo", "auto"];

export function redirect(
  invocation: Invocation,
  directories: { from: string; to: string },
): Rewrite {
  const line = parse(invocation);
  const host = subcommandOf(line);
  if (host) throw new CannotFollow(`${host} works on this account's own sessions`);

  // No flag carries a permission rule, so the other account must have its own.
  const [ours, theirs] = [configOf(directories.from), configOf(directories.to)];
  const [wanted = [], present = []] = [ours, theirs].map(({ settings }) =>
    restrictionsOf(settings ?? {}),
  );
  if (!ours.settings || differenceWith(wanted, present, isDeepStrictEqual).length > 0) {
    throw new CannotFollow(`the other account lacks the rules in ${ours.file}`);
  }
  const [mode = 0, modeThere = 0] = [ours, theirs].map(({ settings }) =>
    MODES.indexOf(settings?.default_permission_mode ?? "manual"),
  );
  if (modeThere > mode && !line.has("--prompt", "--yolo", "--auto"))
    throw widerDefault(theirs.file);

  if (!line.has("--session", "--continue")) return { args: invocation.args };
  // A bare `--session` opens a picker, which is not the latest conversation.
  const named = line.has("--session") ? (line.value("--session") ?? "") : null;
  const { id, prepare } = kimiSessions.follow({ id: named, cwd: invocation.cwd }, directories);
  return {
    args: line.with(["--session", id], ({ name }) => ["--session", "--continue"].includes(name)),
    prepare,
  };
}
