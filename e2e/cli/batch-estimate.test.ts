import { expect, test } from "vitest";
import { summarise } from "#e2e/bench/gauge-simulation.ts";

test("over 200 simulated batches, under 1 % cross their ceiling, and they use over 80 % of the room", () => {
  const { crossed, tookKept, meanUsed } = summarise(200);

  expect(crossed).toBeLessThan(2);
  expect(tookKept).toBe(0);
  expect(meanUsed).toBeGreaterThan(0.8);
});
