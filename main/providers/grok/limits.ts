import { join } from "node:path";
import { canonical, entriesOf, statOf } from "#main/system/files.ts";
import { SECOND } from "#shared/time.ts";
import { bytesAt, lastRowWith, type LimitTrace, type LimitTraces } from "../limit-traces.ts";

interface TurnRow {
  timestamp: number;
  params?: {
    update?: { stop_reason?: string; agent_result?: string };
    _meta?: { agentTimestampMs?: number };
  };
}

/** The service's words for a spent plan. A throttle has others. */
export const AT_LIMIT = /status 402|usage (balance|limit)|out of credits/i;

const MOST_CONVERSATIONS = 8;

/** Some plans never show a level, so a refused turn is the only sign that they are spent. */
export const grokLimits: LimitTraces = {
  folder: "sessions",
  // An old conversation, or one in a folder with a very long name, is not found.
  areLeftBy: () => false,

  find(sessions, since, cwds) {
    return [...new Set(cwds.map((cwd) => canonical(cwd)))].flatMap((cwd) => {
      const project = join(sessions, projectName(cwd));
      // Ids begin with their time, so these are the latest.
      return entriesOf(project)
        .toSorted()
        .slice(-MOST_CONVERSATIONS)
        .map((id) => join(project, id, "updates.jsonl"))
        .filter((file) => (statOf(file)?.mtimeMs ?? 0) > since)
        .flatMap((file) => traceIn(file, cwd) ?? []);
    });
  },
};

function projectName(cwd: string): string {
  return encodeURIComponent(cwd).replaceAll(
    /[!'()*]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

function traceIn(file: string, cwd: string): LimitTrace | null {
  const row = lastRowWith<TurnRow>(bytesAt("end", file), '"sessionUpdate":"turn_completed"')?.row;
  const { stop_reason: reason = "", agent_result: result = "" } = row?.params?.update ?? {};
  if (!row || !["error", "rate_limit"].includes(reason) || !AT_LIMIT.test(result)) return null;

  const at = row.params?._meta?.agentTimestampMs ?? row.timestamp * SECOND;
  return { hit: { at, window: null, resetsAt: null }, cwd, owner: null };
}
