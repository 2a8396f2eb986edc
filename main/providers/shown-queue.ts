import type { Turns, WatchedAgent } from "./conversations.ts";

/**
 * Counts the messages of a CLI that keeps its queue on the screen alone. A menu can hide the
 * queue, and a message leaves it before its turn is written down, so between turns only a new
 * turn brings the count down. `messagesIn` gives the text of each that will begin a turn.
 */
export function followShownQueue(
  agent: Pick<WatchedAgent, "screen" | "messagesSent">,
  messagesIn: (rows: string[]) => string[],
): (turns: Pick<Turns, "isBusy" | "turnsBegun">) => number {
  let queued = 0;
  // Sent to the queue since we last saw it. A menu may open before the next look.
  let unseen = 0;
  let last = { isBusy: false, turnsBegun: 0, sent: 0 };
  return ({ isBusy, turnsBegun }) => {
    const sent = agent.messagesSent();
    if (last.isBusy || queued + unseen > 0) unseen += sent - last.sent;
    const begun = less(turnsBegun, last.turnsBegun);
    unseen = less(unseen, less(begun, queued));
    queued = less(queued, begun);
    last = { isBusy, turnsBegun, sent };

    const screen = agent.screen();
    if (!screen) return queued + unseen;
    const shown = messagesIn(screen.rows).filter((text) => !text.startsWith("/")).length;
    // A draft may be the message that was just sent, on a screen that has not caught up.
    unseen = screen.hasDraft ? less(unseen, less(shown, queued)) : 0;
    // Esc puts the queue back into the input box.
    queued = isBusy || screen.hasDraft ? shown : Math.max(queued, shown);
    return queued;
  };
}

function less(count: number, taken: number): number {
  return Math.max(0, count - taken);
}
