import { expect, test } from "vitest";
import { NOW, outline, sample, sampleText } from "../sample-fixtures.ts";
import { toAnswer } from "./batch.ts";
import { toScan } from "./gauges.ts";
import { antigravityModelLogic } from "./models.ts";
import { toModels } from "./reader.ts";

const scanOf = (name) => toScan(sample("antigravity", name), NOW);
const GEMINI = ["gemini session 75 12-31T15:40:10", "gemini weekly 18 01-04T08:12:44"];
const IDLE = ["claude-gpt session 0", "claude-gpt weekly 0"];

test.each([
  ["gemini-used-claude-idle", [...GEMINI, ...IDLE]],
  ["claude-week-spent-session-disabled", [...GEMINI, "claude-gpt weekly 100 01-03T16:16:03"]],
  ["third-group", [...GEMINI, ...IDLE, "gemini-argon weekly 95 01-05T10:00:27"]],
])("%s reads as %j", (name, reading) => {
  expect(outline(scanOf(name))).toEqual(reading);
});

test.each([
  ["auth-failed", "signed-out"],
  ["model-answered-instead", "unreadable"],
])("%s stops the polling", (name, kind) => {
  expect(scanOf(name)).toMatchObject({ failure: { kind }, retryAfter: Infinity });
});

test("a new bucket in a known group is not taken for that group", () => {
  const groups = [
    { name: "Gemini Models", buckets: [{ id: "image", window: "weekly", remaining_fraction: 0 }] },
  ];
  expect(
    outline(toScan({ status: "SUCCESS", command: { name: "usage", data: { groups } } }, NOW)),
  ).toEqual(["other-image weekly 100"]);
});

function poolsOf(model, name = "gemini-used-claude-idle") {
  const pools = ["gemini", "claude-gpt", "gemini-argon"];
  return pools
    .filter((pool) => antigravityModelLogic.drawsOn(model, pool, scanOf(name).reading))
    .join();
}

test.each([
  [null, "third-group", "gemini"],
  ["Claude Sonnet 4.6 (Thinking)", "third-group", "claude-gpt"],
  ["gemini-4-argon-high", "third-group", "gemini-argon"],
  ["gemini-4-argon-high", "gemini-used-claude-idle", "gemini"],
])("%s under %s draws on %s", (model, name, pool) => {
  expect(poolsOf(model, name)).toBe(pool);
});

test("the listed models, and a headless result", () => {
  expect(toModels(sampleText("antigravity", "models.txt")).map(({ id }) => poolsOf(id))).toEqual([
    ...Array(4).fill("gemini"),
    ...Array(3).fill("claude-gpt"),
  ]);
  expect(
    toAnswer(sampleText("antigravity", "model-answered-instead.json"), "", null).usage,
  ).toEqual({ tokensIn: 13_000, tokensOut: 60 });
  expect(toAnswer(sampleText("antigravity", "auth-failed.json"), "", null).fault).toBe("setup");
});
