import { z } from "zod";
import { Percent } from "../rules/fields.ts";
import { Instant, Nothing, type OperationTable } from "./operation.ts";

export const UsageAlerts = z.strictObject({
  enabled: z.boolean().default(true),
  thresholds: z.array(Percent).max(10).default([80, 95]),
  onReset: z.boolean().default(true).describe("Also tell when a full gauge resets."),
  channels: z
    .strictObject({
      card: z.boolean().default(true),
      desktop: z.boolean().default(true),
      phone: z.boolean().default(true),
    })
    .prefault({}),
});

const Notice = z.object({
  id: z.int(),
  at: Instant,
  tone: z.enum(["calm", "amber", "red"]),
  title: z.string(),
  body: z.string(),
  signInTo: z.string().nullish().describe("The account whose sign-in would mend it."),
});

export type UsageAlerts = z.output<typeof UsageAlerts>;
export type Channel = keyof UsageAlerts["channels"];
export type Notice = z.output<typeof Notice>;

export const alertOperations = {
  usage_alerts_get: {
    summary: "The alert thresholds and channels.",
    input: Nothing,
    output: UsageAlerts,
    effect: "read",
    callers: ["window", "cli", "phone"],
  },
  usage_alerts_set: {
    summary: "Replace the alert thresholds and channels.",
    input: UsageAlerts,
    output: UsageAlerts,
    effect: "write",
    callers: ["window", "cli"],
  },
  notices_list: {
    summary: "The cards that have not been dismissed, newest first.",
    input: Nothing,
    output: z.object({ notices: z.array(Notice) }),
    effect: "read",
    callers: ["window"],
  },
  notices_dismiss: {
    summary: "Dismiss cards.",
    input: z.strictObject({ ids: z.array(z.int()) }),
    output: Nothing,
    effect: "write",
    callers: ["window"],
  },
} as const satisfies OperationTable;
