import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { MINUTE } from "#shared/time.ts";
import { toModels } from "./reader.ts";
import { toScan } from "./scan-result.ts";

const NOW = Date.parse("2026-12-31T13:00:00Z");
const SESSION_RESET = Date.parse("2026-12-31T16:00:00.282Z");
const WEEK_RESET = Date.parse("2027-01-04T09:00:00.282Z");

const text = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url), "utf8");
const answerIn = (json) => JSON.parse(json).response.response;
const answerWith = (usage) => ({
  subscription_type: "max",
  rate_limits_available: true,
  rate_limits: usage,
});
const usage = (name) => answerWith(JSON.parse(text(`usage-${name}.json`)));
const scan = (answer, more = {}) => toScan({ answer, state: {}, log: "", now: NOW, ...more });

const session = (usedPercent, resetsAt = SESSION_RESET) => ({
  window: "session",
  pool: null,
  usedPercent,
  resetsAt,
});
const week = (usedPercent, pool = null, resetsAt = WEEK_RESET) => ({
  window: "weekly",
  pool,
  usedPercent,
  resetsAt,
});

test.each([
  ["typical", [session(12), week(34), week(56, "fable")]],
  ["fable-full-account-has-room", [session(1), week(61), week(100, "fable")]],
  [
    "legacy-keys-no-limits-array",
    [
      session(42.5),
      week(70),
      week(93, "opus"),
      week(4, "sonnet", Date.parse("2027-01-05T11:00:00Z")),
    ],
  ],
  ["session-full-extra-usage-on", [session(100), week(47)]],
  ["session-not-started", [session(0, null), week(34)]],
  ["weekly-only", [week(88)]],
])("the sample %s", (name, gauges) => {
  expect(scan(usage(name)).reading).toMatchObject({ gauges, plan: "max", readAt: NOW });
});

test("the CLI's own answers", () => {
  const [afterTurn, noReading] = text("control-get-usage-after-turn-then-no-reading.jsonl")
    .trim()
    .split("\n");
  const outcome = (json) => {
    const { reading, failure } = scan(answerIn(json));
    return failure?.kind ?? reading.gauges.map(({ usedPercent }) => usedPercent);
  };
  const files = ["fable-full", "signed-out", "throttled-no-cache"].map((name) =>
    text(`control-get-usage-${name}.json`),
  );
  expect([afterTurn, noReading, ...files].map(outcome)).toEqual([
    [12, 34],
    "throttled",
    [1, 61, 100],
    "signed-out",
    "throttled",
  ]);
});

test("overage is money, and a null limit is uncapped", () => {
  const answer = usage("session-full-extra-usage-on");
  expect(scan(answer).reading.overage).toEqual({
    unit: "USD",
    spent: 12.5,
    limit: 50,
    balance: null,
  });
  answer.rate_limits.extra_usage.monthly_limit = null;
  expect(scan(answer).reading.overage).toMatchObject({ spent: 12.5, limit: null });
  expect(scan(usage("typical")).reading.overage).toBeNull();
});

test("a group is its family; unknown kinds and surfaces pass by", () => {
  const scoped = (scope, percent) => ({ kind: "weekly_scoped", percent, resets_at: null, scope });
  const limits = [
    scoped({ model: { display_name: "Opus 5.6" } }, 40),
    scoped({ model: { display_name: "Claude Opus 5" } }, 70),
    scoped({ model: { display_name: "All models" } }, 20),
    scoped({ model: null, surface: "cowork" }, 100),
    { kind: "monthly_novelty", percent: "much" },
  ];
  expect(scan(answerWith({ limits })).reading.gauges).toEqual([
    week(70, "opus", null),
    week(20, null, null),
  ]);
});

test.each([
  ["nothing", undefined],
  ["an error under 200", answerWith({ error: { type: "api_error" } })],
  ["a percent as words", answerWith({ five_hour: { utilization: "lots" } })],
])("%s is a named failure, never 0 %%", (_, answer) => {
  expect(scan(answer)).toEqual({
    failure: { kind: "unreadable", message: expect.stringContaining("Claude") },
  });
});

test.each([
  { age: 0.5 * MINUTE, failure: undefined },
  { age: 10 * MINUTE, failure: "throttled" },
])("a reading is dated by the CLI's cache ($age ms old)", ({ age, failure }) => {
  const result = scan(usage("typical"), {
    state: { cachedUsageUtilization: { fetchedAtMs: NOW - age } },
  });
  expect([result.reading.readAt, result.failure?.kind]).toEqual([NOW - age, failure]);
});

test.each([
  [
    "fetchUtilization: 401 remembered for this bearer; not asking again for 3600s",
    "signed-out",
    undefined,
  ],
  [
    "fetchUtilization: 429 remembered for this bearer; not asking again for 3600s",
    "throttled",
    75 * MINUTE,
  ],
  ["fetchUtilization: GET /api/oauth/usage (attempt 1)", "unreachable", undefined],
])("the log line %s", (log, kind, retryAfter) => {
  const result = scan(answerWith(null), { log });
  expect([result.failure.kind, result.retryAfter]).toEqual([kind, retryAfter]);
});

test("one e-mail address in two workspaces is two identities", () => {
  const [a, b] = ["org-a", "org-b"].map(
    (organizationUuid) =>
      scan(usage("typical"), {
        state: {
          oauthAccount: { accountUuid: "u", organizationUuid, emailAddress: "a@example.com" },
        },
      }).identity,
  );
  expect(a.key).not.toBe(b.key);
});

test("the models", () => {
  expect(
    toModels(answerIn(text("control-list-models.json"))).map(({ id, family }) => [id, family]),
  ).toEqual(["opus", "fable", "sonnet", "haiku"].map((id) => [id, id]));
});
