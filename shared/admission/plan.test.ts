import * as fc from "fast-check";
import { expect, test } from "vitest";
import cases from "./plan-cases.jsonl?raw";
import { planAdmission, TOO_LARGE } from "./plan.ts";

test.each(
  cases
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line)),
)("$note", ({ expect: expected, spent, ...demand }) => {
  expect(planAdmission({ ...demand, headroom: demand.budget - spent })).toEqual(
    expected.error ?? expected,
  );
});

// Safety and replay are drawn in hundredths, so that the properties can be checked in whole numbers.
const demands = fc
  .record({
    budget: fc.nat(1_000_000),
    spent: fc.nat(1_200_000),
    items: fc.nat(2000),
    perItem: fc.nat(3000),
    safe: fc.integer({ min: 1, max: 100 }),
    again: fc.nat(200),
    deadline: fc.boolean(),
    idempotent: fc.boolean(),
    rerouteTarget: fc.boolean(),
  })
  .map((it) => ({
    ...it,
    headroom: it.budget - it.spent,
    safety: it.safe / 100,
    replay: it.again / 100,
  }));
const SEEDED = { seed: 4, numRuns: 2000 };

test("items are conserved, and no share is negative", async () => {
  await fc.assert(
    fc.property(demands, (demand) => {
      const plan = planAdmission(demand);
      fc.pre(plan !== TOO_LARGE);
      const shares = [plan.itemsNow, plan.itemsLater, plan.itemsRerouted];
      expect(shares.reduce((a, b) => a + b)).toBe(demand.items);
      expect(Math.min(...shares)).toBeGreaterThanOrEqual(0);
    }),
    SEEDED,
  );
});

test("at any headroom the spend planned for now is under its ceiling, and more headroom plans no less", async () => {
  await fc.assert(
    fc.property(demands, fc.nat(500_000), (demand, more) => {
      const [less = 0, greater = 0] = [demand.headroom, demand.headroom + more].map((headroom) => {
        const plan = planAdmission({ ...demand, headroom, budget: demand.budget + more });
        const now = plan === TOO_LARGE ? 0 : plan.itemsNow;
        expect(now * demand.perItem * (100 + demand.again)).toBeLessThanOrEqual(
          Math.max(0, headroom) * demand.safe,
        );
        return now;
      });
      expect(greater).toBeGreaterThanOrEqual(less);
    }),
    SEEDED,
  );
});
