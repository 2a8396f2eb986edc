import type { Gauge } from "../quota/gauge.ts";

/** What an agent CLI may do for an item: only answer, read the job's folder, or edit it too. */
export const TOOL_ACCESS = ["none", "read", "edit"] as const;
export type ToolAccess = (typeof TOOL_ACCESS)[number];

/** What a quotation mark is in a file of items. */
export const QUOTE_MEANINGS = ["wrap", "text"] as const;

/** Cached input counts as input, and reasoning as output. */
export interface Usage {
  tokensIn: number;
  tokensOut: number;
}

/** Of a request that no model has read. */
export const NO_USAGE: Usage = { tokensIn: 0, tokensOut: 0 };

export type Fault =
  /** Any 429, or a usage limit however it is worded. The batch is deferred. */
  | "limit"
  /** No item can succeed, as when signed out or the model is unknown. The batch stops. */
  | "setup"
  /** A server's error or a broken stream. The item is tried again. */
  | "error"
  /** The request's cap on its answer was refused. The item is asked again at once, with another. */
  | "cap"
  /** The target will never take this item, as when it is too large. That says nothing of the others. */
  | "unfit"
  /** These would most likely happen again, so the item fails at once. */
  | "cut-off"
  | "other-model"
  | "refused";

export type Outcome =
  /** `model` is the one that answered, as far as the target tells. */
  | { fault?: undefined; text: string; model: string | null }
  | {
      fault: Fault;
      message: string;
      resetsAt?: number | undefined;
      /** The quota is spent, although no reset is named. */
      isSpent?: true;
      /** For a refused cap: the highest that may be taken. */
      mostCap?: number;
    };

export type Answer = Outcome & {
  /** Null when the target does not tell. The attempt is then billed at its estimate. */
  usage: Usage | null;
  /** The target did not count it all, so `usage` is made up from what the reply shows. */
  isEstimate?: boolean;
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

export const CUT_OFF = { fault: "cut-off", message: "The answer was cut off." } as const;

/** What a refusal with this HTTP status means for a batch. */
export function faultOfStatus(status: number): Fault {
  if (status === 413) return "unfit";
  if (status === 429 || status === 402) return "limit";
  if ([401, 403, 404, 405].includes(status) || (status >= 300 && status < 400)) return "setup";
  return status >= 500 || status === 408 || status === 409 ? "error" : "refused";
}

/** Servers say this under any status, 429 among them. */
export function saysTooLarge(message: string): boolean {
  return /request too large|(prompt|input) is too long|(maximum|exceed\w*( the)?( \w+)?) context[ _](length|window|size)|context_length_exceeded|input token count.* exceeds/i.test(
    message,
  );
}

const THINKING_TAGS = ["think", "thinking", "thought"];

/** Some servers leave a model's reasoning in front of its answer. A tag that the prompt names is meant. */
export function withoutThinking(answer: string, prompt: string): string {
  for (const tag of THINKING_TAGS.filter((name) => !prompt.includes(`${name}>`))) {
    const [opening, closing] = [`<${tag}>`, `</${tag}>`];
    const end = answer.indexOf(closing);
    const rest = end === -1 ? "" : answer.slice(end + closing.length).trimStart();
    if (answer.trimStart().startsWith(opening)) return rest;
    // A chat template may write the opening tag itself, and the model only the closing one.
    if (!answer.includes(opening) && answer.startsWith(`\n${closing}\n`, end - 1)) return rest;
  }
  return answer;
}

export function withoutFence(answer: string): string {
  return answer.trim().replace(/^```\w*\n([^]*)\n```$/, "$1");
}

function splitRelease(model: string): { name: string; release: string | undefined } {
  // Routers put the maker in front, and a tier or a context size behind. llama.cpp names its file.
  const bare = model
    .toLowerCase()
    .replace(/^.*[/\\]|(:(free|nitro|floor|online|exacto)|\[\w+\])$/g, "")
    .replace(/([-.](i?q\d\w*|b?f\d\d))?\.gguf$/, "");
  const release = RELEASE.exec(bare)?.[1];
  return { name: bare.replace(RELEASE, ""), release: release === "latest" ? undefined : release };
}
