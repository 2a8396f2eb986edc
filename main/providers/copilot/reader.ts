import { join } from "node:path";
import { z } from "zod";
import { type Env, homeOf } from "#main/system/environment.ts";
import { type Helper, withHelper } from "#main/system/helper-process.ts";
import { system } from "#main/system/this-system.ts";
import type { Model } from "#shared/quota/provider.ts";
import type { Scan, ScanContext } from "../provider.ts";
import { failed, parseJson, unreadable } from "../replies.ts";
import { frameOf, frameReader } from "./frames.ts";
import { toScan } from "./gauges.ts";
import { copilotModelLogic } from "./models.ts";

const NO_SUCH_METHOD = -32_601;

const Reply = z.object({
  id: z.literal(1),
  method: z.undefined().optional(),
  result: z.unknown().optional(),
  error: z.object({ code: z.number() }).optional(),
});
type Reply = z.infer<typeof Reply>;

/** One call tells the login, the quota and its true reset. `account.getAllUsers` would give us the token. */
export async function scan(context: ScanContext): Promise<Scan> {
  const reply = await call(context, "account.getCurrentAuth");
  if (reply?.error?.code === NO_SUCH_METHOD)
    return failed("unreadable", "This `copilot` is too old to tell its usage. Install it anew.");
  return reply && !reply.error ? toScan(reply.result, Date.now()) : unreadable("Copilot");
}

const Listed = z.object({
  id: z.string(),
  name: z.string().optional().catch(undefined),
  policy: z.object({ state: z.string() }).optional().catch(undefined),
  supportedReasoningEfforts: z.array(z.string()).catch([]),
});

export async function listModels(context: ScanContext): Promise<Model[]> {
  return toModels((await call(context, "models.list"))?.result);
}

export function toModels(result: unknown): Model[] {
  return (z.object({ models: z.array(z.unknown()) }).safeParse(result).data?.models ?? [])
    .flatMap((entry) => Listed.safeParse(entry).data ?? [])
    .filter(({ policy }) => (policy?.state ?? "enabled") === "enabled")
    .toSorted((a, b) => b.id.localeCompare(a.id, "en", { numeric: true }))
    .map(({ id, name = id, supportedReasoningEfforts: efforts }) => ({
      id,
      label: name,
      family: copilotModelLogic.familyOf(id),
      efforts,
    }));
}

/** A new process each time, since one repeats its first answer for as long as it runs. */
function call(
  context: ScanContext,
  method: "account.getCurrentAuth" | "models.list",
): Promise<Reply | undefined> {
  const env = {
    ...context.env,
    // Its usual cache would answer for GitHub for an hour, also for a token that is revoked.
    COPILOT_CACHE_HOME: join(context.cwd, "cache"),
    // The unpacked program would move with the cache, and be unpacked for each reading.
    COPILOT_PKG_CACHE_HOME: lastingCache(context.env),
  };
  const quietly = ["--no-auto-update", "--log-level=none", `--log-dir=${context.cwd}`];
  return withHelper({ ...context, env }, ["--server", "--stdio", ...quietly], (helper) => {
    helper.write(frameOf({ jsonrpc: "2.0", id: 1, method, params: {} }));
    return replyOf(helper);
  });
}

/** Undefined when the helper ends first. */
function replyOf(helper: Helper): Promise<Reply | undefined> {
  const messagesIn = frameReader();
  return new Promise((resolve) => {
    helper.onOutput((piece) => {
      const [reply] = messagesIn(piece).flatMap((text) => parseJson(Reply, text) ?? []);
      if (reply) resolve(reply);
    });
    void helper.ended.then(() => resolve(undefined));
  });
}

/** Where the user's own launches unpack it. */
function lastingCache(env: Env): string {
  const home = homeOf(env);
  const caches = {
    linux: env.XDG_CACHE_HOME,
    macos: join(home, "Library", "Caches"),
    windows: env.LOCALAPPDATA,
  }[system.name];
  const usual = join(caches || join(home, ".cache"), "copilot");
  return env.COPILOT_PKG_CACHE_HOME || env.COPILOT_CACHE_HOME || usual;
}
