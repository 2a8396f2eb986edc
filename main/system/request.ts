import { Agent, type Dispatcher, EnvHttpProxyAgent, request as send } from "undici";
import type { Env } from "./environment.ts";
import { MAX_REPLY_BYTES, type ReplyListener } from "./raw-reply.ts";

export interface RequestOptions {
  method?: "GET" | "HEAD" | "POST";
  headers?: Record<string, string>;
  body?: string;
  /** Names the proxy. */
  env: Env;
  signal: AbortSignal;
  onReply?: ReplyListener | undefined;
}

export interface Reply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  text: string;
}

/** One request. A redirect comes back as its status, so a key never follows it to another host. */
export async function request(
  url: string,
  { env, onReply, ...options }: RequestOptions,
): Promise<Reply> {
  const dispatcher = dispatcherFor(url, env, { maxResponseSize: MAX_REPLY_BYTES });
  try {
    const { statusCode, headers, body } = await send(url, { ...options, dispatcher });
    const text = await body.text();
    onReply?.({ from: `HTTP ${statusCode}`, text });
    return { status: statusCode, headers, text };
  } finally {
    await dispatcher.destroy();
  }
}

export function isLoopback(url: string): boolean {
  return URL.canParse(url) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** Through the user's proxy, unless the address is this machine's. */
export function dispatcherFor(
  url: string,
  env: Env,
  limits: Pick<Agent.Options, "maxResponseSize" | "headersTimeout" | "bodyTimeout">,
): Dispatcher {
  if (isLoopback(url)) return new Agent(limits);

  const variable = (name: string): string => env[name.toLowerCase()] || env[name] || "";
  const named =
    variable(url.startsWith("https:") ? "HTTPS_PROXY" : "HTTP_PROXY") || variable("ALL_PROXY");
  // "proxy.corp:3128" is as common in these variables as a whole URL.
  const proxy = named && !named.includes("://") ? `http://${named}` : named;
  return new EnvHttpProxyAgent({
    ...limits,
    httpProxy: proxy,
    httpsProxy: proxy,
    noProxy: variable("NO_PROXY"),
  });
}
