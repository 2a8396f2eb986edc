import { expect, test } from "vitest";
import { terminalAnswers, typedText } from "./keys.ts";
import { Screen } from "./screen.ts";

const RULE = "─".repeat(20);
const dim = (text) => `\x1B[2m${text}\x1B[0m`;

test.for([
  { rows: [RULE, "❯ ", RULE], cursor: [1, 2], box: "empty" },
  { rows: ["❯ sent before", RULE, `› ${dim("Ask anything")}`, RULE], cursor: [2, 2], box: "empty" },
  { rows: [`╭${RULE}`, "│ >      │", `╰${RULE}`], cursor: [1, 4], box: "empty" },
  { rows: [RULE, "❯ a", RULE], cursor: [1, 3], box: "text" },
  { rows: [RULE, "❯ ", "  second line", RULE], cursor: [2, 5], box: "text" },
  { rows: [RULE, "❯ a hint with no colour", RULE], cursor: [1, 2], box: "unclear" },
  { rows: [RULE, "Trust this folder?", "❯ No"], cursor: [2, 1], box: "unclear" },
])("$rows is $box", async ({ rows, cursor: [row, column], box }) => {
  const screen = new Screen(40, 10);
  await new Promise((drawn) =>
    screen.write(`${rows.join("\r\n")}\x1B[${row + 1};${column + 1}H`, drawn),
  );
  expect(screen.inputBox).toBe(box);
});

test.for([
  { input: "héllo", text: "héllo", answers: "" },
  { input: "ab\x7Fc\r", text: "ac\n", answers: "" },
  { input: "\x1B[200~pasted\x1B[201~", text: "pasted", answers: "" },
  { input: "\x1B[A\x1BOB\x1B[I\x1B[<0;3;4M\x1B[13;1:3u\x03", text: "", answers: "" },
  { input: "a\x1B[3;1Rb\x1B[?1;2c", text: "ab", answers: "\x1B[3;1R\x1B[?1;2c" },
  { input: "\x1B]11;rgb:0/0/0\x07\x1B[?0u", text: "", answers: "\x1B]11;rgb:0/0/0\x07\x1B[?0u" },
])("input %# is told apart", ({ input, text, answers }) => {
  expect([typedText(input), terminalAnswers(input)]).toEqual([text, answers]);
});
