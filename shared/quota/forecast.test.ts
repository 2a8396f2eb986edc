import { expect, test } from "vitest";
import { gauge, NOON } from "../rules/fixtures.ts";
import { formatDuration, HOUR, MINUTE } from "../time.ts";
import { forecastOf, spanOf } from "./forecast.ts";
import { samplesOf, thinned } from "./history.ts";
import { describeOverage } from "./words.ts";

const stretch = (firstAt, lastAt, ...gauges) => ({ firstAt, lastAt, gauges });

// The fixture's session began two hours before noon, and resets three hours after.
test.each([
  { when: "no history", now: gauge(60), text: "runs out in 1 h 20, before the reset" },
  { when: "a slow start", now: gauge(10), text: "on course for 25% by the reset" },
  {
    when: "a burst in the last hour",
    now: gauge(40),
    anHourAgo: gauge(0),
    text: "runs out in 1 h 30, before the reset",
  },
  {
    when: "idle since a burst",
    now: gauge(60),
    anHourAgo: gauge(60),
    text: "steady, lasts until the reset",
  },
  {
    when: "history from another window",
    now: gauge(10),
    anHourAgo: gauge(5, { resetsAt: NOON - MINUTE }),
    text: "on course for 25% by the reset",
  },
  {
    when: "the window has only just begun",
    now: gauge(3, { resetsAt: NOON + 5 * HOUR - MINUTE }),
    text: undefined,
  },
  { when: "not started", now: gauge(0, { resetsAt: null }), text: undefined },
  { when: "full", now: gauge(100), text: undefined },
])("forecast with $when", ({ now, anHourAgo, text }) => {
  expect(
    forecastOf(now, NOON, (instant) => anHourAgo && stretch(instant, instant, anHourAgo))?.text,
  ).toBe(text);
});

test("a chart has a gap where the gauge went unread", () => {
  const stretches = [
    stretch(NOON - HOUR, NOON + HOUR, gauge(5)),
    stretch(NOON + 2 * HOUR, NOON + 2 * HOUR, gauge(9)),
  ];
  expect(
    samplesOf(stretches, gauge(0), NOON).map(({ at, usedPercent }) => [
      (at - NOON) / MINUTE,
      usedPercent,
    ]),
  ).toEqual([
    [0, 5],
    [60, 5],
    [75, null],
    [120, 9],
  ]);
});

test("a thinned chart keeps a lone peak", () => {
  const samples = Array.from({ length: 10_000 }, (_, at) => ({
    at,
    usedPercent: at === 4321 ? 99 : 10,
  }));
  expect(thinned(samples, 100).length).toBeLessThanOrEqual(102);
  expect(thinned(samples, 100)).toContainEqual({ at: 4321, usedPercent: 99 });
});

test.each([
  [{ unit: "USD", spent: 12.5, limit: 50, balance: null }, "$12.50 of $50.00 spent"],
  [{ unit: "EUR", spent: 3, limit: null, balance: null }, "€3.00 spent, uncapped"],
  [{ unit: "credits", spent: null, limit: null, balance: 40 }, "40 credits left"],
])("overage %j", (overage, words) => expect(describeOverage(overage)).toBe(words));

test.each([
  [59_999, "59 s"],
  [59.6 * MINUTE, "1 h"],
  [65 * MINUTE, "1 h 05"],
  [76 * HOUR, "3 d 4 h"],
  [-5, "0 s"],
])("%d ms is %s", (ms, words) => expect(formatDuration(ms)).toBe(words));

test.for([
  [{ window: "monthly" }, "2027-02-01", "2027-01-01"],
  [{ window: "monthly" }, "2027-03-01", "2027-02-01"],
  [{ window: "weekly", length: 14 * 86_400_000 }, "2027-02-01", "2027-01-18"],
])("a window of %j that resets on %s began on %s", ([window, reset, start]) => {
  expect(spanOf({ ...window, resetsAt: Date.parse(reset) }).startsAt).toBe(Date.parse(start));
});
