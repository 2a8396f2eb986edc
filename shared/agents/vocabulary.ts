export const MAX_PROJECTS = 200;
/** Of agents, of teams and of triggers, in one project. */
export const MAX_PER_PROJECT = 200;
export const MAX_TEAM_SIZE = 20;

/** What an agent may do unasked, narrowest first. */
export const PERMISSIONS = ["read-only", "ask", "edit", "auto", "full"] as const;

export const PERMISSION_LABELS: Record<(typeof PERMISSIONS)[number], string> = {
  "read-only": "Read only",
  ask: "Ask first",
  edit: "Edit the project",
  auto: "Automatic review",
  full: "Full access",
};

export const RUN_STATUSES = ["running", "waiting", "done", "failed", "blocked", "stopped"] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export function isActive({ status }: { status: RunStatus }): boolean {
  return status === "running" || status === "waiting";
}

export const CAUSES = ["hand", "schedule", "webhook", "rule"] as const;
export type Cause = (typeof CAUSES)[number];

export const CAUSE_LABELS: Record<Cause, string> = {
  hand: "By hand",
  schedule: "On schedule",
  webhook: "By webhook",
  rule: "By a rule",
};

export function localTimeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

export const TERMINAL_SCROLLBACK = 5000;
