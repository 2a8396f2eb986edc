import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readAnswer } from "./batch-answer.ts";

test.each([
  [
    "ok",
    {
      text: "mock reply",
      model: "claude-opus-5-6",
      usage: { tokensIn: 3300, tokensOut: 40 },
      gauges: [{ usedPercent: 12 }, { usedPercent: 34 }],
    },
  ],
  [
    "max-tokens-recovered-exit0-result-is-tail-only",
    { fault: "cut-off", usage: { tokensIn: 6600 } },
  ],
  ["other-model-served-exit0", { fault: "other-model" }],
  ["usage-limit-exit1", { fault: "limit", resetsAt: 1_798_733_029_000 }],
  ["401-exit1", { fault: "setup" }],
  ["500-exit1", { fault: "error", usage: null }],
])("stream-%s", async (name, answer) => {
  const stream = readFileSync(new URL(`samples/stream-${name}.jsonl`, import.meta.url), "utf8");

  expect(await readAnswer(stream.split("\n"))).toMatchObject(answer);
});

test.each([
  ["", { text: "" }],
  ["Unknown command", { fault: "refused" }],
])("the result %j with no reply from a model is %j", async (result, answer) => {
  const line = JSON.stringify({ type: "result", is_error: false, result });

  expect(await readAnswer([line])).toMatchObject(answer);
});
