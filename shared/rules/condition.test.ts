import { expect, test } from "vitest";
import { MINUTE } from "../time.ts";
import { judgeCondition } from "./condition.ts";
import { anAccount, aRule, BLOCK, gauge, NOON, RESET, week } from "./fixtures.ts";

const UNDER = { comparator: "drops-under" };
const judge = (condition, accounts, now = NOON) =>
  judgeCondition(aRule("r", condition, BLOCK).condition, accounts, now);

test.each([
  { when: "98.6 against 99", condition: { percent: 99 }, gauges: [gauge(98.6)], kind: "not-met" },
  { when: "90 reaches 90", gauges: [gauge(90)], kind: "met" },
  { when: "90 is not under 90", condition: UNDER, gauges: [gauge(90)], kind: "not-met" },
  { when: "89.9 is under 90", condition: UNDER, gauges: [gauge(89.9)], kind: "met" },
  { when: "only a model's week is full", gauges: [gauge(1), week(100, "fable")], kind: "met" },
  {
    when: "one of two gauges is not under",
    condition: UNDER,
    gauges: [gauge(1), week(95, "fable")],
    kind: "not-met",
  },
  {
    when: "another window is full",
    condition: { window: "weekly" },
    gauges: [gauge(100), week(5)],
    kind: "not-met",
  },
  {
    when: "another group is full",
    condition: { pool: "opus" },
    gauges: [week(100, "fable"), week(5, "opus")],
    kind: "not-met",
  },
  {
    when: "the group has no gauge",
    condition: { pool: "opus" },
    gauges: [week(100)],
    kind: "no-reading",
  },
  { when: "never read", gauges: null, kind: "no-reading" },
  { when: "unread until just before the reset", gauges: [gauge(100)], now: RESET - 1, kind: "met" },
  { when: "unread at the reset", gauges: [gauge(100)], now: RESET, kind: "no-reading" },
  {
    when: "past the reset is not 0 %",
    condition: UNDER,
    gauges: [gauge(100)],
    now: RESET,
    kind: "no-reading",
  },
  {
    when: "an old reading proves no room",
    condition: UNDER,
    gauges: [gauge(5)],
    now: NOON + 15 * MINUTE,
    kind: "not-met",
  },
  {
    when: "a reading held after a failure proves no room",
    condition: UNDER,
    gauges: [gauge(5)],
    failure: "throttled",
    kind: "not-met",
  },
  {
    when: "a reading held after a sign-out still proves full",
    gauges: [gauge(95)],
    failure: "signed-out",
    kind: "met",
  },
  {
    when: "one gauge has lapsed",
    condition: UNDER,
    gauges: [gauge(5, { resetsAt: NOON }), week(5)],
    kind: "not-met",
  },
  {
    when: "no reset time, 14 min on",
    gauges: [gauge(95, { resetsAt: null })],
    now: NOON + 14 * MINUTE,
    kind: "met",
  },
  {
    when: "no reset time, 15 min on",
    gauges: [gauge(95, { resetsAt: null })],
    now: NOON + 15 * MINUTE,
    kind: "no-reading",
  },
  {
    when: "exactly 30 min from the reset",
    condition: { withinMinutesOfReset: 30 },
    gauges: [gauge(95)],
    now: RESET - 30 * MINUTE,
    kind: "met",
  },
  {
    when: "just over 30 min from it",
    condition: { withinMinutesOfReset: 30 },
    gauges: [gauge(95)],
    now: RESET - 30 * MINUTE - 1,
    kind: "not-met",
  },
  {
    when: "only another gauge is near its reset",
    condition: { withinMinutesOfReset: 180 },
    gauges: [gauge(5), week(95)],
    kind: "not-met",
  },
  {
    when: "the reset is unknown",
    condition: { withinMinutesOfReset: 180 },
    gauges: [gauge(95, { resetsAt: null })],
    kind: "not-met",
  },
  {
    when: "the second condition holds",
    condition: { second: { window: "weekly", ...UNDER, percent: 50 } },
    gauges: [gauge(95), week(49)],
    kind: "met",
  },
  {
    when: "the second condition fails",
    condition: { second: { window: "weekly", ...UNDER, percent: 50 } },
    gauges: [gauge(95), week(50)],
    kind: "not-met",
  },
  {
    when: "the second condition is unread",
    condition: { second: { window: "weekly", ...UNDER, percent: 50 } },
    gauges: [gauge(95)],
    kind: "not-met",
  },
  {
    when: "a group's second condition is the account's session",
    condition: { pool: "fable", second: { window: "session", percent: 50 } },
    gauges: [gauge(60), week(95, "fable")],
    kind: "met",
  },
])("$when: $kind", ({ condition = {}, gauges, failure, now, kind }) => {
  expect(judge(condition, [anAccount("claude:default", gauges, { failure })], now).kind).toBe(kind);
});

test("overage at its limit is not a gauge", () => {
  const overage = { unit: "USD", spent: 50, limit: 50, balance: null };
  expect(judge({}, [anAccount("claude:default", 5, { overage })]).kind).toBe("not-met");
});

test("Most constrained reports the fullest gauge of the fullest account", () => {
  const accounts = [
    anAccount("claude:a", 91),
    anAccount("claude:b", [gauge(92), week(97)]),
    anAccount("codex:a", 100),
  ];
  expect(judge({}, accounts)).toMatchObject({
    kind: "met",
    gauge: { accountId: "claude:b", window: "weekly", usedPercent: 97 },
  });
});

test("Most constrained is under a threshold only when the fullest account is", () => {
  const accounts = [anAccount("claude:a", 10), anAccount("claude:b", 95)];
  expect(judge(UNDER, accounts).kind).toBe("not-met");
  expect(judge({ ...UNDER, accountId: "claude:a" }, accounts).kind).toBe("met");
});

test("the second condition looks at the same account", () => {
  const accounts = [
    anAccount("claude:a", [gauge(95), week(80)]),
    anAccount("claude:b", [gauge(5), week(10)]),
  ];
  expect(judge({ second: { window: "weekly", ...UNDER, percent: 50 } }, accounts).kind).toBe(
    "not-met",
  );
});
