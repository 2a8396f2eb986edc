import { expect, test } from "vitest";
import { Breaker } from "./breaker.ts";

const PASSED = ".".repeat(10);

test.each([
  { items: ".x........", stopsAt: -1 },
  { items: ".x......x.", stopsAt: 8 },
  { items: `${PASSED}xxxx.xxxx.`, stopsAt: -1 },
  { items: `${PASSED}.xxxxx`, stopsAt: 15 },
  { items: PASSED + "x....".repeat(10), stopsAt: 55 },
  { items: PASSED + "x.....".repeat(50), stopsAt: -1 },
])("$items stops at $stopsAt", ({ items, stopsAt }) => {
  const breaker = new Breaker();
  expect(items.split("").findIndex((item) => breaker.count(item === "x"))).toBe(stopsAt);
});
