import { expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "../time.ts";
import { judgeCondition } from "./condition.ts";
import { anAccount, aRule, BLOCK, gauge, NOON, RESET, week } from "./fixtures.ts";
import { stepLatches } from "./latch.ts";

const NEXT_RESET = RESET + 5 * HOUR;
const at = (time, used, resetsAt = RESET) => ({ time, gauges: [gauge(used, { resetsAt })] });
const run = (...percents) => percents.map((used, index) => at(NOON + index * MINUTE, used));

/** The indexes of the readings at which the rule fires. Each is judged twice, as a second host would. */
function firings(readings, fields = {}) {
  const { condition } = aRule("r", fields, BLOCK);
  let latches = [];
  return readings.flatMap(({ time, gauges }, index) =>
    [1, 2].flatMap(() => {
      const accounts = [anAccount("claude:default", gauges, { readAt: time })];
      const { gauges: met = [] } = judgeCondition(condition, accounts, time);
      const step = stepLatches(latches, { line: condition, met, accounts });
      latches = step.latches;
      return step.fired.length > 0 ? index : [];
    }),
  );
}

test.each([
  { when: "usage jitters round the threshold", readings: run(89, 91, 89, 88, 92), fired: [1] },
  { when: "one reading glitches to zero", readings: run(100, 0, 100, 0, 100), fired: [0] },
  { when: "two readings confirm an early reset", readings: run(100, 0, 1, 95), fired: [0, 3] },
  {
    when: "the reset drifts by seconds",
    readings: [
      at(NOON, 95),
      at(NOON + MINUTE, 95, RESET + 2 * SECOND),
      at(RESET + SECOND, 96, RESET + 3 * SECOND),
    ],
    fired: [0],
  },
  {
    when: "the window turns",
    readings: [at(NOON, 95), at(RESET + HOUR, 95, NEXT_RESET)],
    fired: [0, 1],
  },
  {
    when: "several windows pass in sleep",
    readings: [at(NOON, 95), at(RESET + 50 * HOUR, 95, RESET + 52 * HOUR)],
    fired: [0, 1],
  },
  {
    when: "an early reset and its refill went unseen",
    readings: [at(NOON, 95), at(NOON + HOUR, 92, NEXT_RESET), at(NOON + 2 * HOUR, 93, NEXT_RESET)],
    fired: [0, 2],
  },
  {
    when: "no reset time, and not 5 points clear",
    readings: run(95, 86, 86, 95).map(withNoReset),
    fired: [0],
  },
  { when: "no reset time, and clear once", readings: run(95, 85, 95).map(withNoReset), fired: [0] },
  {
    when: "no reset time, and clear twice",
    readings: run(95, 85, 85, 95).map(withNoReset),
    fired: [0, 3],
  },
  {
    when: "an idle window slides",
    condition: { comparator: "drops-under", percent: 10 },
    readings: [0, 1, 2, 3, 4, 5, 6].map((hour) =>
      at(NOON + hour * HOUR, 1, NOON + (hour + 5) * HOUR),
    ),
    fired: [0],
  },
  {
    when: "two gauges cross in one reading",
    readings: [
      { time: NOON, gauges: [gauge(95), week(95)] },
      { time: NOON + 1, gauges: [gauge(96), week(96)] },
    ],
    fired: [0],
  },
  {
    when: "two gauges cross in turn",
    readings: [
      { time: NOON, gauges: [gauge(95), week(5)] },
      { time: NOON + 1, gauges: [gauge(96), week(96)] },
    ],
    fired: [0, 1],
  },
])("$when", ({ readings, condition, fired }) => {
  expect(firings(readings, condition)).toEqual(fired);
});

function withNoReset({ time, gauges: [{ usedPercent }] }) {
  return at(time, usedPercent, null);
}
