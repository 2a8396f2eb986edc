import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { createServer, type Server } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { triggersIn } from "#main/projects/project-items.ts";
import type { Store } from "#main/store/store.ts";
import { RateLimit } from "#main/system/rate-limit.ts";
import { messageOf } from "#shared/operations/errors.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import { triggerOrder } from "../runs/orders.ts";
import type { Run } from "../runs/run.ts";
import type { Runner } from "../runs/runner.ts";
import { Webhooks } from "./webhooks.ts";

const MAX_PAYLOAD_BYTES = 1024 * 1024;
const CALLS_PER_MINUTE = 60;
const MAX_CONNECTIONS = 100;
/** What a caller is told to wait when nobody knows how long. */
const A_WHILE = 5 * MINUTE;

const REFUSALS = {
  unauthorized: 401,
  "switched-off": 403,
  "not-found": 404,
  "wrong-method": 405,
  busy: 409,
  "too-large": 413,
  "too-often": 429,
  blocked: 429,
  failed: 500,
} as const;

export function createWebhookServer(store: Store, runner: Runner): Server {
  const rate = new RateLimit(CALLS_PER_MINUTE, MINUTE);
  const limitSize = bodyLimit({
    maxSize: MAX_PAYLOAD_BYTES,
    onError: (call) => refuse(call, "too-large", "A payload may be at most 1 MiB."),
  });

  const app = new Hono()
    .post("/hooks/:id", limitSize, async (call) => {
      const id = call.req.param("id");
      const body = new Uint8Array(await call.req.arrayBuffer());
      const secret = new Webhooks(store).secretOf(id);
      if (!secret || !provesSecret(call, body, secret))
        return refuse(call, "unauthorized", "No webhook has this address and secret.");

      // Only calls that hold the secret count, so a stranger cannot use up the allowance.
      const wait = rate.take(id);
      if (wait > 0)
        return refuse(call, "too-often", `At most ${CALLS_PER_MINUTE} calls a minute.`, wait);

      const trigger = triggersIn(store.db).get(id);
      if (!trigger.enabled) return refuse(call, "switched-off", "The trigger is switched off.");

      const payload = new TextDecoder().decode(body);
      const order = triggerOrder(store.db, trigger, { cause: "webhook", payload });
      return answer(call, await runner.start(order));
    })
    .all("/hooks/:id", (call) => {
      call.header("Allow", "POST");
      return refuse(call, "wrong-method", "Call a webhook with POST.");
    })
    .notFound((call) => refuse(call, "not-found", "A webhook's address is /hooks/TRIGGER."))
    .onError((error, call) => refuse(call, "failed", messageOf(error)));

  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer(
    { requestTimeout: 30 * SECOND, headersTimeout: 10 * SECOND },
    (request, response) => void listener(request, response),
  );
  server.maxConnections = MAX_CONNECTIONS;
  return server;
}

/** As a bearer token, or as the key of a signature in the form that GitHub sends. */
function provesSecret({ req }: Context, body: Uint8Array, secret: string): boolean {
  const bearer = /^Bearer +(\S+)$/i.exec(req.header("Authorization") ?? "")?.[1];
  if (bearer !== undefined) return isSame(bearer, secret);

  const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  return isSame(req.header("X-Hub-Signature-256") ?? "", signature);
}

function isSame(given: string, wanted: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(wanted));
}

function answer(call: Context, run: Run | null): Response {
  if (!run) return refuse(call, "busy", "The trigger's last run has not ended.", MINUTE);

  const { id: runId, status, message, retryAt } = run;
  if (status === "blocked")
    return refuse(call, "blocked", message ?? "", retryAt ? retryAt - Date.now() : A_WHILE);
  if (run.agentsStarted === 0 && status !== "waiting") return refuse(call, "failed", message ?? "");
  return call.json({ runId, status }, 202);
}

function refuse(
  call: Context,
  code: keyof typeof REFUSALS,
  message: string,
  retryAfter?: number,
): Response {
  if (retryAfter !== undefined)
    call.header("Retry-After", String(Math.max(1, Math.ceil(retryAfter / SECOND))));
  return call.json({ error: { code, message } }, REFUSALS[code]);
}
