import { expect, test } from "vitest";
import { followShownQueue } from "./shown-queue.ts";

const MENU = null;
const busy = (turnsBegun, rows) => ({ isBusy: true, turnsBegun, rows });
const idle = (turnsBegun, rows, hasDraft = false) => ({
  isBusy: false,
  turnsBegun,
  rows,
  hasDraft,
});
const afterSending = (look) => ({ ...look, sends: 1 });
const typing = (look) => ({ ...look, hasDraft: true });

test.each([
  ["a menu hides the queue", [busy(1, ["a", "b"]), idle(1, MENU), idle(1, MENU)], 2],
  ["turns begin behind the menu", [busy(1, ["a", "b"]), idle(3, MENU)], 0],
  [
    "a message has left the queue, and its turn is not written yet",
    [busy(1, ["a"]), idle(1, [])],
    1,
  ],
  ["Esc has put it back into the box", [busy(1, ["a"]), idle(1, [], true), idle(1, [])], 0],
  ["the user took it out during the turn", [busy(1, ["a"]), busy(1, []), idle(1, [])], 0],
  ["a slash command begins no turn", [busy(1, ["/status"]), idle(1, [])], 0],
  [
    "one is sent, and a menu opens before the next look",
    [busy(1, ["a"]), afterSending(idle(2, MENU))],
    1,
  ],
  ["its turn begins behind that menu", [busy(1, ["a"]), afterSending(idle(3, MENU))], 0],
  [
    "the screen had not caught up with the key",
    [busy(1, []), afterSending(typing(busy(1, []))), idle(1, MENU)],
    1,
  ],
  [
    "it was seen above the next draft, and counts once",
    [busy(1, []), afterSending(typing(busy(1, ["a"]))), idle(1, MENU)],
    1,
  ],
  [
    "it went into the running turn",
    [busy(1, []), afterSending(busy(1, MENU)), idle(1, []), idle(1, MENU)],
    0,
  ],
  [
    "Tab completed a word of a message that began its own turn",
    [idle(0, []), afterSending(idle(0, [], true)), afterSending(idle(1, MENU))],
    0,
  ],
])("%s", (_, looks, expected) => {
  let now;
  let sent = 0;
  const agent = { screen: () => now.rows && now, messagesSent: () => (sent += now.sends ?? 0) };
  const follow = followShownQueue(agent, (rows) => rows);
  expect(looks.map((look) => follow((now = look))).at(-1)).toBe(expected);
});
