import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readTurn, toAnswer } from "./batch-answer.ts";

test.each([
  ["ok", { text: "mock reply", model: "gpt-6-sol", usage: { tokensIn: 3300, tokensOut: 40 } }],
  ["max-tokens-exit1", { fault: "cut-off" }],
  ["other-model-served-exit0", { fault: "other-model" }],
  ["usage-limit-exit1", { fault: "limit" }],
  ["429-not-usage-limit-exit1", { fault: "limit", ownRetries: 0 }],
  ["stream-cut-exit1", { fault: "error", usage: null, ownRetries: 5 }],
])("exec-%s", async (name, answer) => {
  const events = readFileSync(new URL(`samples/exec-${name}.jsonl`, import.meta.url), "utf8");

  expect(toAnswer(await readTurn(events.split("\n")), "", "gpt-6-sol")).toMatchObject(answer);
});
