import { z } from "zod";
import { parseReply } from "../parse-reply.ts";
import type { Scan } from "../provider.ts";
import { failed, unreadable } from "../replies.ts";
import { CodexLimits, fromLimits } from "./gauges.ts";

export const RpcReply = z.object({
  id: z.number(),
  result: z.unknown().optional(),
  error: z.object({ code: z.number().optional(), message: z.string() }).optional(),
});
export type RpcReply = z.infer<typeof RpcReply>;

const AccountAnswer = z.object({
  account: z.object({ type: z.string(), email: z.string().nullish() }).nullable(),
  userId: z.string().nullish(),
  workspaceRouting: z.object({ chatgptAccountId: z.string() }).nullish().catch(null),
});

export function toScan(who: RpcReply | undefined, limits: RpcReply | undefined, now: number): Scan {
  const { account, userId, workspaceRouting } = AccountAnswer.safeParse(who?.result).data ?? {};
  if (account === null) return failed("signed-out", "Codex is signed out.");
  if (account && account.type !== "chatgpt") {
    return failed("api-key", "Codex is signed in with an API key, which has no quota.");
  }

  const parsed = parseReply(CodexLimits, limits?.result);
  const workspace = parsed.data?.accountId ?? workspaceRouting?.chatgptAccountId;
  const identity =
    account && workspace
      ? { key: `${userId}/${workspace}`, email: account.email ?? null }
      : undefined;

  if (limits?.error) return { identity, ...failureOf(limits.error.message) };
  if (!parsed.data) return { identity, ...unreadable("Codex", parsed.error) };
  return { identity, ...fromLimits(parsed.data, { readAt: now, isPartial: parsed.isPartial }) };
}

/** Every HTTP failure has the same error code, and its status only in the message. */
function failureOf(message: string): Scan {
  const status = /failed: (\d{3})\b/.exec(message)?.[1];
  if (status === "429") return failed("throttled", "Codex asks us to read its usage less often.");
  if (status === "401" || /authentication required/i.test(message)) {
    return failed("signed-out", "Codex refused this sign-in. Sign in again.");
  }
  if (/decode error/i.test(message)) return unreadable("Codex");
  return failed(
    "unreachable",
    `Codex's usage service ${status ? `answered ${status}` : "did not answer"}.`,
  );
}
