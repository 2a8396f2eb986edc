import { expect, test } from "vitest";
import { z } from "zod";
import { windowLasting } from "#shared/quota/gauge.ts";
import { describeAllowance, describeOverage, windowLabel } from "#shared/quota/words.ts";
import { DAY, HOUR, MINUTE } from "#shared/time.ts";
import { parseReply } from "./parse-reply.ts";
import { Amount, inWholeUnits, readingOf, ResetTime, rowsOf } from "./reply-parts.ts";

const MIDNIGHT = Date.UTC(2027, 1, 1);

test.for([
  "2027-02-01",
  "2027-02-01T00:00:00.000000123Z",
  "2027-02-01T09:00:00+09:00",
  "2027-02-01T00:00:00",
  "2027-02-01 00:00:00",
  "Mon, 01 Feb 2027 00:00:00 GMT",
  MIDNIGHT,
  `${MIDNIGHT}`,
  MIDNIGHT / 1000,
  `${MIDNIGHT / 1000}`,
])("a reset written as %j is read", (written) => {
  expect(ResetTime.parse(written)).toBe(MIDNIGHT);
});

test.for([[undefined], [""], ["soon"], [0], [3600], ["2027"], [1e18], ["0001-01-01T00:00:00Z"]])(
  "%j is no reset",
  ([written]) => {
    expect(ResetTime.parse(written)).toBeNull();
  },
);

test.for([
  ["USD", null, "$64.00 of $80.00"],
  ["JPY", null, "¥6,400 of ¥8,000"],
  ["KWD", null, "KWD\u00A06.400 of KWD\u00A08.000"],
  ["USD", 3, "$6.40 of $8.00"],
])("6400 of 8000 in the smallest unit of %s, to %s places: %s", ([unit, places, text]) => {
  const [used, limit] = [6400, 8000].map((minor) => inWholeUnits(minor, unit, places));
  expect(describeAllowance({ unit, used, limit })).toBe(text);
});

test.for([
  [{ spent: 3880, limit: 4000 }, "3,880 of 4,000 credits spent"],
  [{ limit: 4000 }, "up to 4,000 credits"],
  [{ spent: 1 }, "1 credit spent, uncapped"],
  [{ balance: 12.3456 }, "12.35 credits left"],
  [{}, "no limit shown"],
])("paid use of %j reads %s", ([known, text]) => {
  const unknown = { unit: "credits", spent: null, limit: null, balance: null };
  expect(describeOverage({ ...unknown, ...known })).toBe(text);
});

test.for([
  [90 * MINUTE, "session", "90-minute limit"],
  [3 * HOUR, "session", "3-hour limit"],
  [5 * HOUR, "session", "Session"],
  [3 * DAY, "daily", "3-day limit"],
  [7 * DAY + HOUR, "weekly", "Week"],
  [14 * DAY, "weekly", "14-day limit"],
  [28 * DAY, "monthly", "Month"],
  [31 * DAY, "monthly", "Month"],
  [365 * DAY, "monthly", "365-day limit"],
  [0, "other", "Limit"],
])("a window of %i ms is watched as %s, and called %s", ([length, window, label]) => {
  expect(windowLasting(length).window).toBe(window);
  expect(windowLabel(windowLasting(length))).toBe(label);
});

test("two windows of like length are both kept", () => {
  const gauges = [5, 1].map((hours) => ({
    ...windowLasting(hours * HOUR),
    pool: null,
    usedPercent: 50 - hours,
    resetsAt: null,
  }));
  const { reading } = readingOf("X", gauges, { readAt: 0 });
  expect(reading.gauges.map((gauge) => [gauge.window, windowLabel(gauge)])).toEqual([
    ["other", "1-hour limit"],
    ["session", "Session"],
  ]);
});

const Reply = z.object({
  usage: z.object({
    rows: rowsOf(z.object({ used: Amount, cap: Amount.nullish(), at: ResetTime })),
  }),
});

test.for([
  ["an odd reset", [{ used: "1", at: "soon" }], [{ used: 1, at: null }], false],
  ["an odd field", [{ used: 1, cap: [] }], [{ used: 1, cap: null, at: null }], true],
  ["odd rows", [{ used: "?", cap: "?" }, 7, {}, { used: 2 }], [{ used: 2, at: null }], true],
])("%s costs only itself", ([, sent, rows, isPartial]) => {
  expect(parseReply(Reply, { usage: { rows: sent } })).toEqual({
    data: { usage: { rows } },
    isPartial,
  });
});

test("a reply without what it must have names the field", () => {
  expect(parseReply(Reply, { usage: 7 }).error.issues[0].path).toEqual(["usage"]);
});
