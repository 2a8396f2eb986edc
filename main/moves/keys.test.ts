import { expect, test } from "vitest";
import { hasKeyPress } from "./keys.ts";

test.each([
  { what: "a digit", input: "4", isKey: true },
  { what: "Enter", input: "\r", isKey: true },
  { what: "Esc", input: "\x1B", isKey: true },
  { what: "Shift-Tab", input: "\x1B[Z", isKey: true },
  { what: "Shift-Tab in the kitty protocol", input: "\x1B[9;2u", isKey: true },
  { what: "a key behind a report", input: "\x1B[I\x1B[Z", isKey: true },
  { what: "focus reports", input: "\x1B[O\x1B[I", isKey: false },
  { what: "the mouse wheel", input: "\x1B[<64;10;10M", isKey: false },
  {
    what: "the terminal's answers",
    input: "\x1B[3;1R\x1B[?1;2c\x1B]11;rgb:0/0/0\x07",
    isKey: false,
  },
])("$what is a key press: $isKey", ({ input, isKey }) => {
  expect(hasKeyPress(input)).toBe(isKey);
});
