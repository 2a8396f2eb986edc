import { z } from "zod";
import { isLoopback, type Reply, request, type RequestOptions } from "#main/system/request.ts";
import { DAY, SECOND } from "#shared/time.ts";
import type { FailedScan, Scan, ScanContext } from "./provider.ts";
import { failed, parseJson } from "./replies.ts";

export interface UsageRequest extends Omit<RequestOptions, "env" | "signal"> {
  /** Who answers, for messages. */
  name: string;
  url: string;
  /** What a status means here, where that is not what it means everywhere. */
  refusals?: Record<number, FailedScan>;
}

/** Asks a provider's own host. `toScan` gets the JSON of a 200, or undefined if it is none. */
export async function requestUsage(
  { env, signal, onReply }: Pick<ScanContext, "env" | "signal" | "onReply">,
  { name, url, refusals, ...options }: UsageRequest,
  toScan: (body: unknown, now: number) => Scan,
): Promise<Scan> {
  const testOrigin = env.SPILLWAY_TEST_ORIGIN;
  if (testOrigin && !isLoopback(testOrigin)) {
    return failed("unreachable", "SPILLWAY_TEST_ORIGIN must be a loopback address. Unset it.");
  }
  const target = testOrigin ? url.replace(new URL(url).origin, new URL(testOrigin).origin) : url;
  const headers = { accept: "application/json", "user-agent": "spillway", ...options.headers };

  let reply: Reply;
  try {
    reply = await request(target, { ...options, headers, env, signal, onReply });
  } catch (error) {
    // Only the code: a message can quote a header, or a proxy's password.
    const { code, name: kind } = error as NodeJS.ErrnoException;
    return failed("unreachable", `${name}'s usage service did not answer (${code ?? kind}).`);
  }
  if (reply.status === 200) return toScan(parseJson(z.unknown(), reply.text), Date.now());
  return refusals?.[reply.status] ?? failureOf(name, reply);
}

export function keyRefused(name: string): FailedScan {
  return failed("signed-out", `${name} refused this sign-in. Sign in again.`);
}

function failureOf(name: string, { status, headers }: Reply): FailedScan {
  if (status === 401) return keyRefused(name);
  if (status !== 429) return failed("unreachable", `${name}'s usage service answered ${status}.`);

  const asked = String(headers["retry-after"]);
  const wait = /^\d+$/.test(asked) ? Number(asked) * SECOND : Date.parse(asked) - Date.now();
  return {
    ...failed("throttled", `${name} asks us to read its usage less often.`),
    retryAfter: Math.min(wait || 0, DAY),
  };
}
