import { request } from "undici";
import type { Env } from "#main/system/environment.ts";
import { dispatcherFor } from "#main/system/request.ts";
import { type Answer, NO_USAGE } from "#shared/admission/answer.ts";
import type { Target } from "#shared/operations/batches.ts";
import { messageOf } from "#shared/operations/errors.ts";
import type { Job } from "../job.ts";
import { completionsUrl, isAzure } from "./endpoint-address.ts";
import type { CapField, Sent } from "./endpoint-exchange.ts";
import { readReply } from "./endpoint-reply.ts";
import type { OpenTarget } from "./target.ts";

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
const USUAL_ANSWER_TOKENS = 1000;
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "ENETUNREACH"];

/** An OpenAI-compatible server. One attempt is one request: nothing here retries or follows a redirect. */
export function openEndpoint(
  { maxTokens }: Job,
  target: Target & { endpoint: string },
  env: Env,
): OpenTarget {
  const { model = "", effort, keyEnv } = target;
  const url = completionsUrl(target.endpoint);
  const key = keyEnv && env[keyEnv]?.trim();
  const headers = { "content-type": "application/json", ...(key && keyHeaders(key, url)) };
  // ALL_PROXY often names a SOCKS proxy, which batches pass by. Their last resort is HTTP_PROXY.
  const proxies = { ...env, all_proxy: env.http_proxy, ALL_PROXY: env.HTTP_PROXY };
  const dispatcher = dispatcherFor(url.href, proxies, {
    maxResponseSize: MAX_REPLY_BYTES,
    // The job's own time limit applies.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  let capField: CapField = "max_tokens";
  let otherName = target.acceptModel;
  let hasReplied = false;

  // On Azure the user names a deployment, and the model behind it answers under its own name.
  const alsoAnswersAs = (served: string): boolean =>
    served === (isAzure(url) ? (otherName ??= served) : otherName);

  async function send(sent: Sent, signal: AbortSignal): Promise<Answer> {
    const body = JSON.stringify({
      model,
      messages: [{ role: "user", content: sent.prompt }],
      [sent.capField]: sent.cap,
      reasoning_effort: effort,
    });
    try {
      const response = await request(url, { method: "POST", headers, body, signal, dispatcher });
      const text = await response.body.text();
      hasReplied = true;
      return readReply({ status: response.statusCode, headers: response.headers, text }, sent);
    } catch (error) {
      const message = `${url.host} could not be reached (${messageOf(error) || "no connection"}).`;
      if (!NEVER_SENT.includes((error as NodeJS.ErrnoException).code ?? ""))
        return { fault: "error", message, usage: null };
      // A server that has replied may be restarting. One that never has is at another address.
      const fault = hasReplied ? "error" : "setup";
      return { fault, message, usage: NO_USAGE };
    }
  }

  return {
    billing: { provider: url.host, account: null, model },
    place: { name: `${model} on ${url.host}`, rule: null },
    keeps: null,
    gauges: null,
    overhead: maxTokens ?? USUAL_ANSWER_TOKENS,
    takesCap: true,
    recheck: () => Promise.resolve(null),
    async ask(prompt, signal, cap) {
      const answer = await send({ prompt, model, alsoAnswersAs, cap, capField }, signal);
      if (!answer.fault) return answer;
      if (answer.mostCap === Infinity) capField = "max_completion_tokens";
      // A server may quote the key in its complaint, which is stored.
      return key ? { ...answer, message: answer.message.replaceAll(key, "[the key]") } : answer;
    },
    close: () => dispatcher.destroy(),
  };
}

/** Azure has a header of its own for a key, though not for a token from Entra ID, which has dots. */
function keyHeaders(key: string, url: URL): Record<string, string> {
  const isAzureKey = isAzure(url) && !key.includes(".");
  return { authorization: `Bearer ${key}`, ...(isAzureKey && { "api-key": key }) };
}
