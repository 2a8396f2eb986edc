import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { Agent, request } from "undici";
import type { Sandbox } from "./sandbox.ts";
import { PATIENCE_MS } from "./wait.ts";

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Resolves to the status, once a host reports this state. */
export async function untilServing(box: Sandbox, state = "listening") {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const status = await box.json(["phone", "status"]);
    if (status.serving.state === state) return status;
    if (Date.now() > deadline) throw new Error(`Never ${state}: ${JSON.stringify(status.serving)}`);
  }
}

interface Ask {
  token?: string;
  body?: unknown;
  headers?: Record<string, string>;
  /** A certificate to trust. */
  ca?: string;
}

/** One request, as a phone's browser would make it, or with headers that it would not send. */
export async function ask(url: string, path: string, { token, body, headers, ca }: Ask = {}) {
  const dispatcher = new Agent({ connect: { ca } });
  try {
    const reply = await request(url + path, {
      dispatcher,
      method: body === undefined ? "GET" : "POST",
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await reply.body.text();
    const json = String(reply.headers["content-type"]).includes("json") ? JSON.parse(text) : null;
    return { status: reply.statusCode, headers: reply.headers, text, json };
  } finally {
    await dispatcher.destroy();
  }
}
