// What a field means when it is left out, as typed or as stored by an earlier version.

export const AGENT_DEFAULTS = {
  accountId: null,
  model: null,
  effort: null,
  permission: null,
} as const;

export const SCHEDULE_DEFAULTS = { catchUp: true } as const;

export const RUN_OPTION_DEFAULTS = {
  waitForReset: false,
  allowApiKey: false,
  timeLimitMinutes: 120,
} as const;

export const TRIGGER_DEFAULTS = {
  enabled: true,
  schedule: null,
  webhook: false,
  ...RUN_OPTION_DEFAULTS,
} as const;
