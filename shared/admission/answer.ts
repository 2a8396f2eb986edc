import type { Gauge } from "../quota/gauge.ts";

/** What an agent CLI may do for an item: only answer, read the job's folder, or edit it too. */
export const TOOL_ACCESS = ["none", "read", "edit"] as const;
export type ToolAccess = (typeof TOOL_ACCESS)[number];

/** Cached input counts as input, and reasoning as output. */
export interface Usage {
  tokensIn: number;
  tokensOut: number;
}

export type Fault =
  /** Any 429, or a usage limit however it is worded. The batch is deferred. */
  | "limit"
  /** No item can succeed, as when signed out or the model is unknown. The batch stops. */
  | "setup"
  /** A server's error or a broken stream. The item is tried again. */
  | "error"
  /** These would most likely happen again, so the item fails at once. */
  | "cut-off"
  | "other-model"
  | "refused";

export type Outcome =
  /** `model` is the one that answered, as far as the target tells. */
  | { fault?: undefined; text: string; model: string | null }
  | { fault: Fault; message: string; resetsAt?: number | undefined };

export type Answer = Outcome & {
  /** Null when the target does not tell. The attempt is then billed at its estimate. */
  usage: Usage | null;
  /** Requests that the CLI repeated by itself and left out of `usage`. */
  ownRetries?: number;
  /** The account's gauges, where the reply carries them for free. */
  gauges?: Gauge[];
};

/** What marks one release of a model: a date, a build number, or an alias for the newest. */
const RELEASE = /[-@:](\d{4}-\d\d-\d\d|\d\d-\d{4}|\d\d-\d\d|\d{8}|\d{6}|\d{4}|0\d\d|latest)$/;

/** A dated name of a model is that model. Two different dates are two models. */
export function isSameModel(asked: string, served: string): boolean {
  const [a, b] = [splitRelease(asked), splitRelease(served)];
  return a.name === b.name && (a.release === b.release || !a.release || !b.release);
}

export function otherModel(asked: string, served: string): Outcome {
  return { fault: "other-model", message: `${served} answered in place of ${asked}.` };
}

export const CUT_OFF: Outcome = { fault: "cut-off", message: "The answer was cut off." };

/** What a refusal with this HTTP status means for a batch. */
export function faultOfStatus(status: number): Fault {
  if (status === 429 || status === 402) return "limit";
  if ([401, 403, 404, 405].includes(status) || (status >= 300 && status < 400)) return "setup";
  return status >= 500 || status === 408 || status === 409 ? "error" : "refused";
}

function splitRelease(model: string): { name: string; release: string | undefined } {
  // Routers put the maker in front, and a tier or a context size behind.
  const bare = model.toLowerCase().replace(/^.*\/|(:free|\[\w+\])$/g, "");
  const release = RELEASE.exec(bare)?.[1];
  return { name: bare.replace(RELEASE, ""), release: release === "latest" ? undefined : release };
}
