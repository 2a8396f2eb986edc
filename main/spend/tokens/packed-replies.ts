import { hash } from "node:crypto";
import type { Reply } from "#main/providers/token-logs.ts";
import type { Tokens } from "#shared/spend/tokens.ts";

/** What many replies in a row have in common. */
export type Context = Omit<Reply, "id" | "at" | "tokens">;

/** Replies as plain numbers: an object for each would be most of the time and memory of a read. */
export interface PackedReplies {
  contexts: Context[];
  numbers: Float64Array;
}

export interface KeyedReply extends Tokens {
  /** 52 bits of a hash of its id. Among a million replies, two share one with a chance of 1 in 9,000. */
  key: number;
  at: number;
  context: Context;
}

const WIDTH = 7;

export function packReplies(provider: string, replies: readonly Reply[]): PackedReplies {
  const contexts: Context[] = [];
  const numbers = new Float64Array(replies.length * WIDTH);
  let [lastId, key, next] = ["", 0, 0];
  for (const reply of replies) {
    const { id, at, tokens, conversation, folder, model, owner, resetsAt } = reply;
    if (!agree(contexts.at(-1), reply))
      contexts.push({ conversation, folder, model, owner, resetsAt });
    if (id !== lastId) key = Number.parseInt(hash("md5", provider + id).slice(0, 13), 16);
    lastId = id;

    numbers[next++] = key;
    numbers[next++] = at;
    numbers[next++] = contexts.length - 1;
    numbers[next++] = tokens.input;
    numbers[next++] = tokens.cacheWrite;
    numbers[next++] = tokens.cacheRead;
    numbers[next++] = tokens.output;
  }
  return { contexts, numbers };
}

export function replyCount({ numbers }: PackedReplies): number {
  return numbers.length / WIDTH;
}

export function replyAt({ contexts, numbers }: PackedReplies, index: number): KeyedReply {
  const field = (offset: number): number => numbers[index * WIDTH + offset] ?? 0;
  return {
    key: field(0),
    at: field(1),
    context: contexts[field(2)] as Context,
    input: field(3),
    cacheWrite: field(4),
    cacheRead: field(5),
    output: field(6),
  };
}

function agree(a: Context | undefined, b: Context): boolean {
  return (
    a?.conversation === b.conversation &&
    a.folder === b.folder &&
    a.model === b.model &&
    a.owner === b.owner &&
    a.resetsAt === b.resetsAt
  );
}
