import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatCount } from "./admission/words.ts";
import { formatTokens } from "./spend/words.ts";

const EDGES: [number][] = [[0], [999], [1000], [999_499], [999_500], [1_005_000], [999_500_000]];
const counts = fc
  .tuple(fc.nat(), fc.nat(9))
  .map(([count, cut]) => Math.floor((count * 999) / 10 ** cut));

test("counts read as Intl would write them", async () => {
  await fc.assert(
    fc.property(counts, (count) => {
      const compact = { notation: "compact", maximumSignificantDigits: 3 } as const;
      expect(formatTokens(count)).toBe(count.toLocaleString("en-US", compact));
      expect(formatCount(count)).toBe(count.toLocaleString("en-US"));
      expect(formatCount(-count - 1)).toBe((-count - 1).toLocaleString("en-US"));
    }),
    { seed: 1, numRuns: 500, examples: EDGES },
  );
});
