import { expect, test } from "vitest";
import { positionAfterDrop } from "./drop-position.ts";

test.each([
  { moved: "c", side: "before", target: "a", position: 1 },
  { moved: "c", side: "after", target: "a", position: 2 },
  { moved: "a", side: "before", target: "c", position: 2 },
  { moved: "a", side: "after", target: "c", position: 3 },
  { moved: "b", side: "before", target: "b", position: 2 },
  { moved: "b", side: "after", target: "b", position: 2 },
])("of a, b, c: $moved dropped $side $target is $position", ({ moved, side, target, position }) => {
  expect(positionAfterDrop(["a", "b", "c"], moved, target, side)).toBe(position);
});
