import { z } from "zod";
import { Label } from "../rules/fields.ts";
import { Instant, Nothing, type OperationTable } from "./operation.ts";

const PORT_RANGE = "must be a whole number from 1024 to 65535";
const Path = z.string().min(1, "must name a file");

const PhoneSettings = z.strictObject({
  enabled: z.boolean(),
  address: z.string().trim().describe("The one IP address of this computer to listen on."),
  port: z.int(PORT_RANGE).min(1024, PORT_RANGE).max(65_535, PORT_RANGE),
  certificate: z
    .union([z.literal("ours"), z.strictObject({ certFile: Path, keyFile: Path })])
    .nullable()
    .describe("Null: plain HTTP on loopback, and ours on any other address."),
  publicUrl: z
    .string()
    .trim()
    .nullable()
    .describe("What the phone opens, when that is a name or a proxy and not the address itself."),
});

const Serving = z.discriminatedUnion("state", [
  z.object({ state: z.enum(["off", "waiting"]) }),
  z.object({ state: z.literal("listening"), fingerprint: z.string().nullable() }),
  z.object({ state: z.literal("failed"), message: z.string() }),
]);

const Device = z.object({ id: z.string(), name: z.string(), pairedAt: Instant, seenAt: Instant });

const PhoneStatus = z.object({
  settings: PhoneSettings,
  url: z.string(),
  isLoopback: z.boolean(),
  serving: Serving,
  addresses: z.array(z.object({ address: z.string(), network: z.string() })),
  devices: z.array(Device),
  alerts: z
    .object({ topicUrl: z.string(), hasToken: z.boolean(), failure: z.string().nullable() })
    .nullable(),
});

const Invitation = z.object({ url: z.string(), code: z.string(), expiresAt: Instant });

/** What a phone sends to be paired. It has no token yet, so this is not an operation. */
export const PairRequest = z.strictObject({
  code: z.string().max(100),
  name: Label.min(1, "must not be empty").max(60, "must be at most 60 characters"),
});

export type PhoneSettings = z.output<typeof PhoneSettings>;
export type Serving = z.output<typeof Serving>;
export type Device = z.output<typeof Device>;
export type PhoneStatus = z.output<typeof PhoneStatus>;
export type Invitation = z.output<typeof Invitation>;

/** A phone cannot pair another, move the server, or read the ntfy topic. */
const atTheDesk = { callers: ["window", "cli"] } as const;

export const phoneOperations = {
  phone_status: {
    summary: "Where the phone page is served, the paired devices, and the alert topic.",
    input: Nothing,
    output: PhoneStatus,
    effect: "read",
    ...atTheDesk,
  },
  phone_configure: {
    summary: "Change the settings passed.",
    input: PhoneSettings.partial(),
    output: PhoneStatus,
    effect: "write",
    ...atTheDesk,
  },
  phone_invite: {
    summary: "Make a code that pairs one device, once. It replaces any earlier code.",
    input: Nothing,
    output: Invitation,
    effect: "write",
    ...atTheDesk,
  },
  phone_invite_cancel: {
    summary: "End the pairing code before its time.",
    input: Nothing,
    output: Nothing,
    effect: "write",
    ...atTheDesk,
  },
  phone_revoke: {
    summary: "Shut one device out, at once.",
    input: z.strictObject({ deviceId: z.string() }),
    output: Device,
    effect: "destructive",
    ...atTheDesk,
  },
  phone_alerts_set: {
    summary: "Send alerts to this ntfy topic or, given null, to none.",
    input: z.strictObject({
      topic: z.string().max(500).nullable().describe("Its address, or its name on ntfy.sh."),
      token: z
        .string()
        .trim()
        .regex(/^[!-~]{0,200}$/, "must be an access token, such as tk_…")
        .optional()
        .describe("Left out, the same topic keeps its token and another has none."),
    }),
    output: PhoneStatus,
    effect: "write",
    ...atTheDesk,
  },
  phone_alerts_test: {
    summary: "Send one notification to the topic now.",
    input: Nothing,
    output: Nothing,
    effect: "write",
    ...atTheDesk,
  },
} as const satisfies OperationTable;
