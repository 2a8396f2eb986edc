import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";

export interface SeenRequest {
  at: number;
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  /** Parsed when it is JSON, else the text. */
  body: unknown;
}

type Headers = Record<string, string>;

export interface Exchange {
  request: SeenRequest;
  response: ServerResponse;
  /** A string is sent as it is, anything else as JSON. */
  send: (status: number, body: unknown, headers?: Headers) => void;
  /** Starts server-sent events. End them with `response.end()`. */
  openEvents: (headers?: Headers) => (type: string, fields?: object) => void;
}

export async function toExchange(
  incoming: IncomingMessage,
  response: ServerResponse,
): Promise<Exchange> {
  const url = new URL(incoming.url ?? "/", "http://stand-in");
  const text = await readText(incoming);
  const { "content-type": format, "content-encoding": encoding } = incoming.headers;
  // Only telemetry comes compressed, and no test reads that.
  const isJson = text !== "" && !encoding && format?.includes("json");
  return {
    request: {
      at: Date.now(),
      method: incoming.method ?? "GET",
      path: url.pathname,
      query: url.searchParams,
      headers: incoming.headers,
      body: isJson ? JSON.parse(text) : text,
    },
    response,
    send(status, body, headers) {
      response.writeHead(status, { "content-type": "application/json", ...headers });
      response.end(typeof body === "string" ? body : JSON.stringify(body));
    },
    openEvents(headers) {
      response.writeHead(200, { "content-type": "text/event-stream", ...headers });
      return (type, fields) => {
        response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
      };
    },
  };
}
