import { type Core, createCore, type FeatureEntry } from "#main/app/core.ts";
import type { Installation } from "#main/store/store.ts";

/** Listed among the doors, since the phone's page is a door that the core hosts. */
const FEATURES: readonly FeatureEntry[] = [
  {
    prefixes: ["usage_"],
    load: async () => (await import("#main/app/features/usage.ts")).usageFeature,
  },
  {
    prefixes: ["providers_", "accounts_", "uses_"],
    load: async () => (await import("#main/app/features/accounts.ts")).accountFeature,
  },
  {
    prefixes: ["quota_rule"],
    load: async () => (await import("#main/app/features/rules.ts")).ruleFeature,
  },
  {
    prefixes: ["keep_working_"],
    load: async () => (await import("#main/app/features/keep-working.ts")).keepWorkingFeature,
  },
  {
    prefixes: ["folders_"],
    load: async () => (await import("#main/app/features/folders.ts")).folderFeature,
  },
  {
    prefixes: ["launch_", "quota_rules_pause"],
    load: async () => (await import("#main/app/features/launches.ts")).launchFeature,
  },
  {
    prefixes: ["usage_alerts_", "notices_"],
    load: async () => (await import("#main/app/features/alerts.ts")).alertFeature,
  },
  {
    prefixes: ["activity_"],
    load: async () => (await import("#main/app/features/activity.ts")).activityFeature,
  },
  {
    prefixes: ["shims_", "bug_report_", "doctor"],
    load: async () => (await import("#main/app/features/setup.ts")).setupFeature,
  },
  {
    prefixes: [
      "projects_",
      "agents_",
      "teams_",
      "triggers_",
      "schedule_",
      "webhook_",
      "runs_",
      "terminals_",
    ],
    load: async () => (await import("#main/app/features/agents.ts")).agentFeature,
  },
  {
    prefixes: ["running_"],
    load: async () => (await import("#main/app/features/running.ts")).runningFeature,
  },
  {
    prefixes: ["admission_", "budgets_", "ledger_"],
    load: async () => (await import("#main/app/features/ledger.ts")).ledgerFeature,
  },
  {
    prefixes: ["batch_"],
    load: async () => (await import("#main/app/features/batches.ts")).batchFeature,
  },
  {
    prefixes: ["spend_"],
    load: async () => (await import("#main/app/features/spend.ts")).spendFeature,
  },
  {
    prefixes: ["settings_", "agent_tools_"],
    load: async () => (await import("#main/app/features/agent-tools.ts")).agentToolFeature,
  },
  { prefixes: ["phone_"], load: async () => (await import("./phone/feature.ts")).phoneFeature },
];

export function openCore(installation: Installation): Core {
  return createCore(installation, FEATURES);
}
