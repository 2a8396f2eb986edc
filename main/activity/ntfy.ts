import type { Setting } from "#main/store/settings.ts";
import type { Store } from "#main/store/store.ts";
import { reportFailure } from "#main/system/background-task.ts";
import type { Notice } from "#shared/operations/alerts.ts";
import { invalidInput, OperationError } from "#shared/operations/errors.ts";
import type { Caller } from "#shared/operations/operation.ts";
import { SECOND } from "#shared/time.ts";
import { ActivityLog } from "./activity-log.ts";
import { type ClaimedNotice, Notices } from "./notices.ts";
import { publish, type Refusal, type Topic, topicUrlOf } from "./ntfy-topic.ts";

/** `failure` says why the last notification was not sent. */
export const NTFY: Setting<(Topic & { failure: string | null }) | null> = {
  key: "ntfy",
  initial: null,
};

const RETRY_AFTER = 30 * SECOND;

const TEST = { tone: "calm", title: "Spillway", body: "Usage alerts will arrive here." } as const;

export function setTopic(
  store: Store,
  typed: string | null,
  givenToken: string | undefined,
  caller: Caller,
): void {
  const { db, settings } = store;
  const topicUrl = typed === null ? null : topicUrlOf(typed);
  db.transaction(() => {
    // A token must never follow to a server for which it was not given.
    const old = settings.get(NTFY);
    const token = givenToken ?? (old && old.topicUrl === topicUrl ? old.token : "");
    if (token && topicUrl && /^http:\/\/(?!(localhost|127\.0\.0\.1|\[::1\])[:/])/.test(topicUrl)) {
      const message = "would cross the network in the clear; use the server's https address";
      throw invalidInput([{ field: "token", message }]);
    }
    // What waited with no topic, or for another, is not news to this one.
    if (old?.topicUrl !== topicUrl) new Notices(store).claim("phone");
    settings.set(NTFY, topicUrl === null ? null : { topicUrl, token, failure: null });
    // The topic is as good as a password, and a phone can read Activity.
    new ActivityLog(db).recordChange(topicUrl ? "ntfy topic set" : "ntfy topic removed", caller);
  });
}

/** Delivers the notices of the channel "phone", in order. */
export class NtfyChannel {
  readonly #store: Store;
  readonly #stop = new AbortController();
  #sending: Promise<void> | null = null;
  #retryAt = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  tick(now = performance.now()): void {
    const topic = this.#store.settings.get(NTFY);
    if (!topic || this.#sending || now < this.#retryAt) return;

    const notices = new Notices(this.#store).claim("phone");
    if (notices.length === 0) return;
    this.#sending = this.#deliver(topic, notices)
      .catch(reportFailure)
      .finally(() => (this.#sending = null));
  }

  async test(): Promise<void> {
    const topic = this.#store.settings.get(NTFY);
    if (!topic) throw new OperationError("conflict", "No ntfy topic is set.");

    const refusal = await this.#send(topic, TEST);
    if (refusal) throw new OperationError("unavailable", refusal.message);
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#sending;
  }

  async #deliver(topic: Topic, notices: ClaimedNotice[]): Promise<void> {
    for (const [index, notice] of notices.entries()) {
      const refusal = await this.#send(topic, notice);
      if (!refusal?.mayPass) continue;

      // An alert often comes just after sleep, before the network is back.
      this.#retryAt = performance.now() + RETRY_AFTER;
      return new Notices(this.#store).putBack("phone", notices.slice(index));
    }
  }

  async #send(topic: Topic, notice: Omit<Notice, "id" | "at">): Promise<Refusal | null> {
    const { env, settings } = this.#store;
    const refusal = await publish(topic, notice, env, this.#stop.signal);
    if (!this.#stop.signal.aborted) {
      const failure = refusal?.message ?? null;
      settings.update(NTFY, (now) =>
        now?.topicUrl === topic.topicUrl ? { ...now, failure } : now,
      );
    }
    return refusal;
  }
}
