import { expect, test } from "vitest";
import { periodAt } from "./budget.ts";

test.each([
  ["daily", "UTC", "2026-12-31T23:59:59.999Z", "2026-12-31T00:00Z", "2027-01-01T00:00Z"],
  ["daily", "UTC", "2027-01-01T00:00Z", "2027-01-01T00:00Z", "2027-01-02T00:00Z"],
  ["daily", "Asia/Kathmandu", "2026-06-01T12:00Z", "2026-05-31T18:15Z", "2026-06-01T18:15Z"],
  // A day of 23 hours, and one whose midnight is skipped.
  ["daily", "America/New_York", "2026-03-08T12:00Z", "2026-03-08T05:00Z", "2026-03-09T04:00Z"],
  ["daily", "America/Sao_Paulo", "2018-11-04T12:00Z", "2018-11-04T03:00Z", "2018-11-05T02:00Z"],
  ["weekly", "Asia/Tokyo", "2027-01-03T14:59Z", "2026-12-27T15:00Z", "2027-01-03T15:00Z"],
  ["monthly", "Europe/Paris", "2026-10-01T00:00Z", "2026-09-30T22:00Z", "2026-10-31T23:00Z"],
  ["monthly", "UTC", "2026-12-31T23:00Z", "2026-12-01T00:00Z", "2027-01-01T00:00Z"],
] as const)("a %s window in %s at %s", (kind, timeZone, now, start, end) => {
  expect(periodAt({ kind, timeZone }, Date.parse(now))).toEqual({
    start: Date.parse(start),
    end: Date.parse(end),
  });
});
