import { DEFAULT_SAFETY } from "./plan.ts";

/** What a field of a batch means when it is left out, as typed or as stored by an earlier version. */
export const BATCH_DEFAULTS = {
  deadline: false,
  runWhatFits: false,
  safety: DEFAULT_SAFETY,
  keep: 0,
  concurrency: 2,
  retries: 2,
  timeoutMinutes: 10,
  tools: "none",
  allowApiKey: false,
  allowOverage: false,
} as const;
