import type { AgentState } from "#main/providers/conversations.ts";
import type { InputBox } from "./input-box.ts";

/**
 * Covers the gap between the key that sends a message and the CLI's first sign of having it. Only
 * such a sign closes the gap, however long it takes.
 */
export class Outbox {
  /** How many messages the user has sent this agent. */
  sent = 0;
  #sentAt: number | null = null;

  get isEmpty(): boolean {
    return this.#sentAt === null;
  }

  add(now: number): void {
    this.#sentAt = now;
    this.sent++;
  }

  /** `box` is null while the user types, when the screen may not have caught up. */
  follow(state: Pick<AgentState, "promptedAt" | "isBusy" | "queued">, box: InputBox | null): void {
    if (this.#sentAt === null) return;
    const hasBegunTurn = state.promptedAt >= this.#sentAt;
    const isInQueue = box === "empty" && (state.isBusy || state.queued > 0);
    // The key completed a word or broke a line, and the message has not left.
    const isStillInBox = box === "text";
    if (hasBegunTurn || isInQueue || isStillInBox) this.#sentAt = null;
  }
}
