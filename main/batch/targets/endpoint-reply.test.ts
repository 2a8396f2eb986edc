import { expect, test } from "vitest";
import { readReply } from "./endpoint-reply.ts";

const choice = (finish_reason: string | null, message: object = { content: "yes" }) => ({
  choices: [{ finish_reason, message }],
});

test.each([
  {
    when: "no ending is named",
    status: 200,
    body: choice(null),
    is: { text: "yes", model: "small", isEstimate: true },
  },
  {
    when: "an accepted name answers",
    status: 200,
    body: { ...choice("stop"), model: "alias" },
    is: { model: "alias" },
  },
  {
    when: "the answer comes in parts",
    status: 200,
    body: choice("stop", {
      content: [
        { type: "thinking", thinking: [{ type: "text", text: "Hm." }] },
        { type: "text", text: "ye" },
        { type: "text", text: "s" },
      ],
    }),
    is: { text: "yes" },
  },
  {
    when: "a filter ends it",
    status: 200,
    body: choice("content_filter"),
    is: { fault: "refused" },
  },
  {
    when: "the model declines",
    status: 200,
    body: choice("stop", { refusal: "No." }),
    is: { fault: "refused" },
  },
  {
    when: "a 429 is wrapped in a 200",
    status: 200,
    body: { error: { code: 429 } },
    is: { fault: "limit" },
  },
  {
    when: "a quota error has another status",
    status: 403,
    body: { error: { code: "insufficient_quota" } },
    is: { fault: "limit" },
  },
  { when: "a web page comes", status: 200, body: "<html>", is: { fault: "error" } },
  { when: "it redirects", status: 302, body: "", is: { fault: "setup" } },
  {
    when: "the item is too long",
    status: 400,
    body: { error: "Too long" },
    is: { fault: "refused" },
  },
  { when: "the server fails", status: 503, body: "", is: { fault: "error" } },
  {
    when: "reasoning is only in the total",
    status: 200,
    body: {
      ...choice("stop"),
      usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 115 },
    },
    is: { usage: { tokensIn: 10, tokensOut: 105 } },
  },
  {
    when: "only the total is stated",
    status: 200,
    body: { ...choice("stop"), usage: { total_tokens: 9000 } },
    is: { usage: { tokensIn: 31, tokensOut: 8969 }, isEstimate: false },
  },
  {
    when: "reasoning is counted beside the answer",
    status: 200,
    body: {
      ...choice("stop"),
      usage: {
        prompt_tokens: "10",
        completion_tokens: 5,
        completion_tokens_details: { reasoning_tokens: 70 },
      },
    },
    is: { usage: { tokensIn: 10, tokensOut: 75 }, isEstimate: false },
  },
  {
    when: "reasoning is shown twice, and not counted",
    status: 200,
    body: choice("stop", {
      content: "yes",
      reasoning: "one two ".repeat(50),
      reasoning_details: [{ type: "text", text: "one two ".repeat(50) }],
    }),
    is: { text: "yes", usage: { tokensOut: 102 }, isEstimate: true },
  },
  {
    when: "an uncounted answer is cut off",
    status: 200,
    body: choice("length"),
    is: { fault: "cut-off", usage: { tokensOut: 500 }, isEstimate: true },
  },
  { when: "a gateway gives up", status: 504, body: "", is: { fault: "error", usage: null } },
])("$when", ({ status, body, is }) => {
  expect(
    readReply(
      { status, headers: {}, text: JSON.stringify(body) },
      {
        prompt: "Hi",
        model: "small",
        alsoAnswersAs: (name) => name === "alias",
        cap: 500,
        capField: "max_tokens",
      },
    ),
  ).toMatchObject(is);
});

test.each([
  { prompt: "word ".repeat(3300), counted: 2050, fault: "unfit" },
  { prompt: "漢字".repeat(5000), counted: 2050, fault: "unfit" },
  { prompt: "語x".repeat(4000), counted: 4000, fault: undefined },
  { prompt: "word ".repeat(2050), counted: 2050, fault: undefined },
  { prompt: `one${" ".repeat(50_000)}two`, counted: 2050, fault: undefined },
  { prompt: "word ".repeat(3300), counted: 10, fault: undefined },
])("a prompt of $prompt.length letters, counted as $counted tokens: $fault", (row) => {
  const usage = { prompt_tokens: row.counted, completion_tokens: 5 };
  const answer = readReply(
    { status: 200, headers: {}, text: JSON.stringify({ ...choice("stop"), usage }) },
    { prompt: row.prompt, model: "m", alsoAnswersAs: () => false, cap: 9, capField: "max_tokens" },
  );
  expect([answer.fault, answer.usage]).toEqual([
    row.fault,
    { tokensIn: row.counted, tokensOut: 5 },
  ]);
});
