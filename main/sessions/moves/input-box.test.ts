import { expect, test } from "vitest";
import { ScreenCopy } from "./screen-copy.ts";

const RULE = "─".repeat(20);
const HIDE_CURSOR = "\x1B[?25l";
const SHOW_CURSOR = "\x1B[?25h";
const dim = (text) => `\x1B[2m${text}\x1B[0m`;

test.for([
  { rows: [RULE, "❯ ", RULE], cursor: [1, 2], box: "empty" },
  { rows: ["❯ sent before", RULE, `› ${dim("Ask anything")}`, RULE], cursor: [2, 2], box: "empty" },
  { rows: [`╭${RULE}`, "│ >      │", `╰${RULE}`], cursor: [1, 4], box: "empty" },
  { rows: ["╻▄▄▄▄", "┃", "╹▀▀▀▀"], cursor: [1, 2], box: "empty" },
  { rows: ["╻▄▄▄▄", "┃ a", "╹▀▀▀▀"], cursor: [1, 3], box: "text" },
  { rows: [RULE, "❯ a", RULE], cursor: [1, 3], box: "text" },
  { rows: [RULE, "❯ ", "  second line", RULE], cursor: [2, 5], box: "text" },
  { rows: [RULE, "❯ a hint with no colour", RULE], cursor: [1, 2], box: "unclear" },
  { rows: [RULE, "Trust this folder?", "❯ No"], cursor: [2, 1], box: "unclear" },
  { rows: ["› sent", "", `› ${dim("Ask")}`, "", "  a model"], cursor: [2, 2], box: "empty" },
  { rows: [RULE, "", `›⠁${dim("Ask")}  ⠈`, "⠠"], cursor: [2, 2], box: "empty" },
  { rows: [`${HIDE_CURSOR}› ${dim("Ask")}${SHOW_CURSOR}`], cursor: [0, 2], box: "empty" },
  { rows: ["› a", "", "  a model"], cursor: [0, 3], box: "text" },
  { rows: ["› one", "", "  three"], cursor: [2, 2], box: "text" },
  { rows: ["› ⠓⠊"], cursor: [0, 4], box: "text" },
  { rows: ["› ", "  second line"], cursor: [0, 2], box: "unclear" },
  { rows: ["› before the cursor"], cursor: [0, 2], box: "unclear" },
  { rows: [`${HIDE_CURSOR}› 1. Yes`, "  2. No"], cursor: [1, 7], box: "unclear" },
  { rows: ["› sent", "• Working"], cursor: [1, 9], box: "unclear" },
])("$rows is $box", async ({ rows, cursor: [row, column], box }) => {
  const screen = new ScreenCopy(40, 10);
  await new Promise((drawn) =>
    screen.write(`${rows.join("\r\n")}\x1B[${row + 1};${column + 1}H`, drawn),
  );
  expect(screen.inputBox).toBe(box);
});
