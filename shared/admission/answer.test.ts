import { expect, test } from "vitest";
import { isSameModel } from "./answer.ts";

test.each([
  ["gpt-4o", "gpt-4o-2024-08-06", true],
  ["gpt-4", "gpt-4-0613", true],
  ["claude-haiku-4-5", "claude-haiku-4-5-20251001", true],
  ["claude-opus-5-6[1m]", "claude-opus-5-6", true],
  ["mistral-small-latest", "mistral-small-2409", true],
  ["llama3", "llama3:latest", true],
  ["meta/Llama-3-8B:free", "llama-3-8b", true],
  ["gpt-4o", "gpt-4o-mini", false],
  ["gpt-4o", "gpt-4o-mini-2024-07-18", false],
  ["gpt-4o-2024-05-13", "gpt-4o-2024-08-06", false],
  ["claude-opus-5", "claude-opus-5-6", false],
  ["llama3:70b", "llama3:8b", false],
])("%s answered by %s: %s", (asked, served, isSame) => {
  expect(isSameModel(asked, served)).toBe(isSame);
});
