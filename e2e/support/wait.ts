import { setTimeout as sleep } from "node:timers/promises";

export const PATIENCE_MS = 30_000;

export type Pattern = string | RegExp;

/** Resolves with the text once it holds the pattern; fails with the text if it never does. */
export async function waitForText(
  read: () => string,
  pattern: Pattern,
  timeoutMs = PATIENCE_MS,
): Promise<string> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const text = read();
    if (typeof pattern === "string" ? text.includes(pattern) : pattern.test(text)) return text;
    if (Date.now() > deadline) throw new Error(`Never saw ${String(pattern)} in:\n${text}`);
    await sleep(20);
  }
}
