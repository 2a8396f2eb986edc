import { expect, test } from "vitest";
import { RateLimit } from "./rate-limit.ts";

test("a refused event costs nothing, and room comes back as the oldest one ages", () => {
  const limit = new RateLimit(2, 1000);

  const waits = [0, 400, 500, 999, 1000, 1001].map((now) => limit.take("a", now));

  expect(waits).toEqual([0, 0, 500, 1, 0, 399]);
  expect(limit.take("b", 1001)).toBe(0);
});
