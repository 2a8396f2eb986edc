import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";

export interface Reply extends Pick<Response, "ok" | "status" | "statusText" | "url"> {
  headers: Map<string, string>;
  text(): Promise<string>;
  json(): Promise<unknown>;
}

/** Like `fetch`, whose first call would double the cost of a fake's run. */
export async function ask(
  url: string,
  headers: Record<string, string>,
  body?: string,
): Promise<Reply> {
  // An `import` of it would load `fetch` too.
  const { request } = process.getBuiltinModule("node:http");
  const sent = request(url, { method: body ? "POST" : "GET", headers, agent: false }).end(body);
  const [reply] = (await once(sent, "response")) as [IncomingMessage];
  const { statusCode: status = 0, statusMessage: statusText = "" } = reply;
  const content = await text(reply);
  return {
    ok: status < 300,
    status,
    statusText,
    url,
    headers: new Map(Object.entries(reply.headers).map(([name, value]) => [name, String(value)])),
    text: async () => content,
    json: async () => JSON.parse(content) as unknown,
  };
}
