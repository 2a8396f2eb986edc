import { randomUUID } from "node:crypto";
import type { HeadlessRuns } from "../headless-runs.ts";
import {
  argsWithout,
  HOST_FLAGS,
  isHeadless,
  parse,
  RESUMING_FLAGS,
  workingFolder,
} from "./arguments.ts";
import { afresh } from "./history.ts";
import { followSession } from "./run-so-far.ts";
import { copilotSessions, cwdOf, resumedIn } from "./sessions.ts";

/** All that it prints from a refusal to its end. */
const ENDING =
  /"ephemeral":true|^\{"type":"(session\.(error|usage_checkpoint)|assistant\.turn_end|result)"/;

export const follow: HeadlessRuns["follow"] = (invocation, directory) => {
  const line = parse(invocation);
  if (!isHeadless(line, invocation) || line.has(...HOST_FLAGS) || line.words.length > 0)
    return null;

  const goesOn = line.has("--resume", "--continue");
  const id = goesOn
    ? resumedIn([directory], line, workingFolder(line, invocation.cwd))?.id
    : (line.value("--session-id") ?? randomUUID());
  if (!id) return null;

  const startedAt = Date.now();
  const isStream = line.value("--output-format") === "json";
  return {
    args: goesOn
      ? invocation.args
      : [`--session-id=${id}`, ...argsWithout(line, ...RESUMING_FLAGS)],
    mayBeFailure: isStream ? (event) => ENDING.test(event) : null,
    needsStderr: false,
    interruptionIn() {
      const stored = copilotSessions.find(directory, id);
      const outcome = stored && followSession(stored.log, startedAt)().outcome;
      if (!stored || outcome?.kind !== "limit") return null;

      const { kind: _, ...hit } = outcome;
      // What was attached is in the conversation by now.
      const fresh = afresh({ ...invocation, args: argsWithout(line, "--attachment") });
      return { hit, cwd: cwdOf(stored) ?? fresh.cwd, owner: null, conversationId: id, fresh };
    },
  };
};
