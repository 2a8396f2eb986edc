import { providerOf } from "#main/providers/providers.ts";
import { counted } from "#shared/quota/words.ts";
import { type PackedReplies, packReplies } from "./packed-replies.ts";
import { cannotBeRead } from "./token-files.ts";

export interface LogRequest {
  provider: string;
  path: string;
  bookmark: string | null;
}

/** What is new in a log, in a form that is cheap to pass between threads. */
export interface Digest extends PackedReplies {
  bookmark: string | null;
  problem: string | null;
  /** A failure of the system can pass with no change to the file. */
  isWorthRetrying: boolean;
}

export async function digestOf({ provider, path, bookmark }: LogRequest): Promise<Digest> {
  const format = await providerOf(provider).loadTokenLogs?.();
  try {
    const reading = await format?.read(path, JSON.parse(bookmark ?? "null"));
    const { replies = [], skipped = 0 } = reading ?? {};
    return {
      ...packReplies(provider, replies),
      bookmark: JSON.stringify(reading?.bookmark ?? null),
      problem: skipped > 0 ? `${counted(skipped, "line")} could not be understood` : null,
      isWorthRetrying: false,
    };
  } catch (error) {
    const isWorthRetrying = error instanceof Error && ("syscall" in error || "errcode" in error);
    return {
      ...packReplies(provider, []),
      bookmark,
      problem: cannotBeRead(error),
      isWorthRetrying,
    };
  }
}
