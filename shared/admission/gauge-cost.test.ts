import { expect, test } from "vitest";
import type { Gauge } from "../quota/gauge.ts";
import { HOUR } from "../time.ts";
import {
  ceilingLevel,
  costOf,
  fitsInAWindow,
  nextOnGauge,
  resumeTrack,
  startTrack,
  withReading,
} from "./gauge-cost.ts";

const MARGINS = { keep: 30, safety: 0.8 };
const at = (usedPercent: number, resetsAt = 5 * HOUR): Gauge => ({
  window: "session",
  pool: null,
  usedPercent,
  resetsAt,
});
/** Admitted at 20 %, so with a ceiling of 60 %. */
const after = (attempts: number, level: number) =>
  withReading({ ...startTrack(at(20), 0), unseen: attempts }, at(level), 1, 0);

test("a gauge that has not moved still bounds the cost above zero", () => {
  expect(costOf(after(10, 20))).toBe(0.1);
  expect(costOf(after(10, 24))).toBe(0.5);
});

test.each([
  { when: "the pilot has room", track: { ...startTrack(at(20), 0), unseen: 2 }, step: "go" },
  { when: "the pilot is spent", track: { ...startTrack(at(20), 0), unseen: 3 }, step: "read" },
  { when: "half the room is spent unseen", track: { ...after(10, 24), unseen: 33 }, step: "read" },
  { when: "it is near the ceiling", track: after(100, 58), step: "full" },
  { when: "the kept share is all that is left", track: startTrack(at(70), 0), step: "full" },
])("$when: $step", ({ track, step }) => {
  expect(nextOnGauge(track, MARGINS)).toBe(step);
});

test("a rerun keeps the ceiling of its window, and a new window gives a new one", () => {
  expect(ceilingLevel(resumeTrack(after(100, 58), at(58), 2), MARGINS)).toBe(60);
  expect(ceilingLevel(resumeTrack(after(100, 58), at(0, 10 * HOUR), 2), MARGINS)).toBe(56);
  expect(ceilingLevel(withReading(after(100, 58), at(0), 2, 0), MARGINS)).toBe(56);
});

test("an older reading changes nothing", () => {
  expect(withReading(after(10, 24), at(21), 0, 0)).toEqual(after(10, 24));
});

test("an item too dear for any window is not waited for", () => {
  expect([after(1, 60), after(100, 60)].map((track) => fitsInAWindow(track, MARGINS))).toEqual([
    false,
    true,
  ]);
});
