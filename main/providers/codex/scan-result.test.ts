import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { toModels } from "./reader.ts";
import { toScan } from "./scan-result.ts";

const NOW = 1798722000_000;
const text = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url), "utf8");
const lines = (name) =>
  text(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const [, LIMITS, , WHO] = lines("app-server-account-and-rate-limits.jsonl");
const scanOf = (rateLimits, more = {}) =>
  toScan(WHO, { id: 3, result: { rateLimits, ...more } }, NOW);

test("a spent plan, whose reserve is not a gauge", () => {
  expect(toScan(WHO, LIMITS, NOW)).toEqual({
    identity: { key: "user-alice/acct-alice", email: "alice@example.com" },
    reading: {
      readAt: NOW,
      plan: "plus",
      overage: null,
      refusal: null,
      gauges: [
        { window: "session", pool: null, usedPercent: 100, resetsAt: 1798724400_000 },
        { window: "weekly", pool: null, usedPercent: 63, resetsAt: 1799067600_000 },
      ],
    },
  });
});

test.each([
  [300, "session"],
  [1440, "daily"],
  [10_080, "weekly"],
  [43_200, "monthly"],
  [null, "other"],
])("a primary window of %s minutes is %s", (windowDurationMins, window) => {
  expect(scanOf({ primary: { usedPercent: 1, windowDurationMins } }).reading.gauges).toEqual([
    { window, pool: null, usedPercent: 1, resetsAt: null },
  ]);
});

test("a bad row is skipped, and the rest is kept", () => {
  const primary = { usedPercent: 7, windowDurationMins: 300 };
  const rateLimitsByLimitId = {
    bad: { limitName: "x", primary: "?" },
    good: { limitName: "GPT-5.3-Codex-Spark", primary },
  };
  expect(
    scanOf({ primary }, { rateLimitsByLimitId }).reading.gauges.map(({ pool }) => pool),
  ).toEqual([null, "spark"]);
});

test("a spend cap refuses work whatever the gauges say", () => {
  expect(scanOf({ primary: { usedPercent: 7 }, spendControlReached: true }).reading.refusal).toBe(
    "spend cap reached",
  );
});

test("failures are named, and never quote the reply", () => {
  const failures = [
    ...lines("app-server-errors-401-403-429.jsonl").map((reply) => toScan(WHO, reply, NOW)),
    toScan({ id: 2, result: { account: null } }, undefined, NOW),
    toScan({ id: 2, result: { account: { type: "apiKey" } } }, undefined, NOW),
    toScan(undefined, undefined, NOW),
    scanOf({}),
    scanOf({ primary: { usedPercent: null } }),
  ].map(({ failure }) => failure);

  expect(failures.map(({ kind }) => kind)).toEqual([
    "signed-out",
    "unreachable",
    "throttled",
    "signed-out",
    "api-key",
    "unreadable",
    "unreadable",
    "unreadable",
  ]);
  expect(JSON.stringify(failures)).not.toContain("Mock refusal");
});

test("the listed models come newest first, with their families and efforts", () => {
  const models = toModels(JSON.parse(text("models-catalog.json")));
  expect(models.slice(0, 4).map(({ id }) => id)).toEqual([
    "gpt-6.3-astra",
    "gpt-6.2-sol",
    "gpt-6.2-astra",
    "gpt-6.1-terra",
  ]);
  expect(models.at(-1)).toEqual({
    id: "gpt-5.5",
    label: "GPT-5.5",
    family: null,
    efforts: ["low", "medium", "high", "xhigh"],
  });
});
