import { z } from "zod";
import { MAX_RULES, Rule, RuleInput } from "../rules/rule.ts";
import { UsageAlerts } from "./alerts.ts";
import { Nothing, type OperationTable } from "./operation.ts";

const Settings = z.object({
  quotaRules: z.array(Rule),
  usageAlerts: UsageAlerts,
  revision: z.string().describe("Differs whenever either setting does."),
});

const Registration = z.object({
  accountId: z.string(),
  providerName: z.string(),
  name: z.string(),
  state: z
    .enum(["on", "off", "broken", "unreadable", "manual"])
    .describe("broken: it names a program that is gone, or another data folder."),
});

const AgentTools = z.object({
  accounts: z.array(Registration),
  config: z.string().describe("The server as JSON, for a client that is set up by hand."),
});

export type Registration = z.output<typeof Registration>;
export type AgentTools = z.output<typeof AgentTools>;

const OneAccount = z.strictObject({ accountId: z.string() });

export const agentToolOperations = {
  settings_get: {
    summary: "The settings quotaRules and usageAlerts, whole, in the form that settings_set takes.",
    input: Nothing,
    output: Settings,
    effect: "read",
    callers: ["mcp"],
  },
  settings_set: {
    summary:
      "Replace quotaRules, usageAlerts or both, whole and all or nothing. A rule that is left out is deleted, so prefer quota_rules_save for one rule.",
    input: z.strictObject({
      quotaRules: z
        .array(RuleInput)
        .max(MAX_RULES, `holds more than ${MAX_RULES} rules`)
        .optional()
        .describe("Every rule, first to last."),
      usageAlerts: UsageAlerts.optional().describe("A field that is left out takes its default."),
      revision: z
        .string()
        .optional()
        .describe("From settings_get. Pass it, so as not to undo a change made since."),
    }),
    output: Settings,
    effect: "destructive",
    callers: ["mcp"],
  },
  agent_tools_status: {
    summary: "Which accounts' CLIs have Spillway's MCP server.",
    input: Nothing,
    output: AgentTools,
    effect: "read",
    callers: ["window", "cli"],
  },
  agent_tools_add: {
    summary: "Register the MCP server for one account, through its CLI's own `mcp add`.",
    input: OneAccount,
    output: Registration,
    effect: "write",
    callers: ["window", "cli"],
  },
  agent_tools_remove: {
    summary: "Take the MCP server out of one account's CLI.",
    input: OneAccount,
    output: Registration,
    effect: "write",
    callers: ["window", "cli"],
  },
} as const satisfies OperationTable;
