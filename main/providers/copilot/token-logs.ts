import { basename, dirname } from "node:path";
import { mapValues } from "es-toolkit";
import type { Tokens } from "#shared/spend/tokens.ts";
import { countIn, instantIn, nameIn, type TokenLogs, withoutCached } from "../token-logs.ts";
import { readRowLog, type RowFormat } from "../token-rows.ts";
import { copilotSessions } from "./sessions.ts";

type Usage = Record<string, unknown>;

interface Row {
  type: string;
  id: unknown;
  timestamp: unknown;
  data: {
    context?: { cwd?: unknown };
    usage?: Usage;
    modelMetrics?: Record<string, { usage: Usage }>;
  };
}

interface State {
  conversation: string;
  folder: string;
  /** Whether a reply has had a row of its own since the CLI last started. */
  hasRecords: boolean;
  /** By model, as the last shutdown gave them. */
  totals: Record<string, Tokens>;
}

const FORMAT: RowFormat<Row, State> = {
  bulky: /^\{"type":"(?!session\.(start|resume|usage_record|shutdown)")[\w.]+",(?=.{100})/,
  wanted: /"type":"session\.(start|resume|usage_record|shutdown)"/,
  opening: '{"type":"session.',
  begin: (file) => ({
    conversation: basename(dirname(file)),
    folder: "",
    hasRecords: false,
    totals: {},
  }),

  take({ type, id, timestamp, data }, state, replies) {
    const count = (model: unknown, tokens: Tokens): void => {
      const at = instantIn(timestamp);
      const { conversation, folder } = state;
      const name = nameIn(model) ?? "";
      replies.push({
        id: `${nameIn(id) ?? at} ${name}`,
        at,
        conversation,
        folder,
        model: name,
        tokens,
      });
    };

    if (type === "session.usage_record" && data.usage) {
      state.hasRecords = true;
      // The user's own key paid for it.
      if (!data.usage.isByok) count(data.usage.model, tokensIn(data.usage));
    } else if (type === "session.shutdown") {
      // Older versions write only these totals.
      const totals = mapValues(data.modelMetrics ?? {}, ({ usage }) => tokensIn(usage));
      for (const [model, total] of state.hasRecords ? [] : Object.entries(totals)) {
        const gained = gainOver(state.totals[model], total);
        if (Object.values(gained).some(Boolean)) count(model, gained);
      }
      Object.assign(state, { totals, hasRecords: false });
    } else {
      state.folder = nameIn(data.context?.cwd) ?? state.folder;
    }
  },
};

function tokensIn(usage: Usage): Tokens {
  return withoutCached({
    input: countIn(usage.inputTokens),
    cacheWrite: countIn(usage.cacheWriteTokens),
    cacheRead: countIn(usage.cacheReadTokens),
    output: countIn(usage.outputTokens),
  });
}

/** Totals run on through a resume. One that has fallen was begun anew. */
function gainOver(earlier: Tokens | undefined, total: Tokens): Tokens {
  const gained = mapValues(total, (count, kind) => count - (earlier?.[kind] ?? 0));
  return Object.values(gained).some((count) => count < 0) ? total : gained;
}

export const folders = [copilotSessions.folder];
export const names = /^events\.jsonl$/;
export const read: TokenLogs["read"] = (file, bookmark) => readRowLog(FORMAT, file, bookmark);
