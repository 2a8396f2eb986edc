import { z } from "zod";
import { outputOf, withHelper } from "#main/system/helper-process.ts";
import { withTimeLimit } from "#main/system/time-limit.ts";
import type { Model } from "#shared/quota/provider.ts";
import { SECOND } from "#shared/time.ts";
import type { Scan, ScanContext } from "../provider.ts";
import { failed, nextMessage, renewalPending, unreadable } from "../replies.ts";
import { keyRefused, requestUsage } from "../usage-request.ts";
import { toScan } from "./gauges.ts";
import { EFFORTS, grokModelLogic } from "./models.ts";
import { signInOf, type Subscription } from "./sign-in.ts";

const BILLING_URL = "https://cli-chat-proxy.grok.com/v1/billing?format=credits";

/** Leaves the second route its share of the scan's time. */
const RPC_TIME_LIMIT = 10 * SECOND;
const AUTHENTICATION_REQUIRED = -32_000;

const RpcReply = z.object({
  result: z.unknown().optional(),
  error: z.object({ code: z.number(), data: z.unknown().optional() }).optional(),
});
type RpcReply = z.infer<typeof RpcReply>;

export async function scan(context: ScanContext): Promise<Scan> {
  const { subscription, hasApiKey } = signInOf(context.directory);
  if (!subscription) {
    return hasApiKey
      ? failed("api-key", "Grok is signed in with an API key, which has no quota.")
      : failed("signed-out", "Grok is signed out.");
  }

  // Listing the models makes the CLI renew its own token, and calls no model.
  if (hasExpired(subscription)) await outputOf(context, ["models"]);
  const first = fromRpc(await askCli(context), Date.now());
  const isFinal = first.reading ?? first.failure?.kind === "throttled";
  const { user_id: key, email = null } = subscription;
  return {
    identity: key ? { key, email } : undefined,
    ...(isFinal ? first : await askService(context)),
  };
}

export function fromRpc(reply: RpcReply | undefined, now: number): Scan {
  if (!reply?.error) return toScan(reply?.result, now);
  if (reply.error.code === AUTHENTICATION_REQUIRED) return keyRefused("Grok");
  return /\b429\b|too many requests|rate.?limit/i.test(JSON.stringify(reply.error.data ?? ""))
    ? failed("throttled", "Grok asks us to read its usage less often.")
    : unreadable("Grok");
}

function askCli(context: ScanContext): Promise<RpcReply | undefined> {
  const setting = { ...context, signal: withTimeLimit(context.signal, RPC_TIME_LIMIT) };
  return withHelper(setting, ["agent", "--no-leader", "stdio"], async (helper) => {
    const call = (id: number, method: string, params: object): Promise<RpcReply | undefined> => {
      helper.send({ jsonrpc: "2.0", id, method, params });
      return nextMessage(helper, RpcReply.extend({ id: z.literal(id) }));
    };
    const hello = await call(1, "initialize", { protocolVersion: 1, clientCapabilities: {} });
    return hello && call(2, "_x.ai/billing", {});
  });
}

async function askService(context: ScanContext): Promise<Scan> {
  // Read anew: the CLI may have renewed the token, or dropped it.
  const { subscription } = signInOf(context.directory);
  if (!subscription) return keyRefused("Grok");
  if (hasExpired(subscription)) {
    return subscription.refresh_token ? renewalPending("Grok") : keyRefused("Grok");
  }
  const headers = {
    authorization: `Bearer ${subscription.key}`,
    "x-xai-token-auth": "xai-grok-cli",
  };
  return requestUsage(context, { name: "Grok", url: BILLING_URL, headers }, toScan);
}

function hasExpired({ expires_at: expiresAt = "" }: Subscription): boolean {
  return Date.parse(expiresAt) <= Date.now();
}

export async function listModels(context: ScanContext): Promise<Model[]> {
  return toModels(await outputOf(context, ["models"]));
}

export function toModels(listing: string): Model[] {
  return [...listing.matchAll(/^\s+[*-] (\S+)/gm)].map(([, id = ""]) => ({
    id,
    label: id,
    family: grokModelLogic.familyOf(id),
    efforts: EFFORTS,
  }));
}
