import type { Setting } from "#main/store/settings.ts";
import type { Store } from "#main/store/store.ts";
import type { Channel, Notice, UsageAlerts } from "#shared/operations/alerts.ts";
import type { Caller } from "#shared/operations/operation.ts";
import type { Gauge } from "#shared/quota/gauge.ts";
import { MINUTE, toIso } from "#shared/time.ts";
import { ActivityLog } from "./activity-log.ts";

export const USAGE_ALERTS: Setting<UsageAlerts> = {
  key: "usageAlerts",
  initial: {
    enabled: true,
    thresholds: [80, 95],
    onReset: true,
    channels: { card: true, desktop: true, phone: true },
  },
};

export function setUsageAlerts(store: Store, wanted: UsageAlerts, caller: Caller): UsageAlerts {
  const alerts = {
    ...wanted,
    thresholds: [...new Set(wanted.thresholds)].toSorted((a, b) => a - b),
  };
  store.settings.set(USAGE_ALERTS, alerts);
  new ActivityLog(store.db).recordChange("Usage alerts changed", caller);
  return alerts;
}

/** A notification that waited longer than this for its channel is no longer news. */
const NEWS_FOR = 15 * MINUTE;
const MAX_CARDS = 20;

/** The state that a notice reports. Without one, it tells of an event, and stays true. */
export type About =
  | { kind: "gauge"; gauge: Gauge & { accountId: string } }
  | { kind: "room" | "signed-out"; accountId: string }
  | { kind: "acting" | "stuck"; ruleId: string }
  /** The app could not learn the user's environment. Its next start tells whether that is over. */
  | { kind: "no-environment" };

export type News = Pick<Notice, "tone" | "title" | "body"> & { about?: About | undefined };

/** `about` is as it was stored. */
export type ClaimedNotice = Notice & { about: string | null };

type Row = Omit<Notice, "at"> & { at: number };

/** An outbox with a row per channel, so that any process can post and exactly one delivers. */
export class Notices {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  post(news: News, now = Date.now()): void {
    const { channels } = this.#store.settings.get(USAGE_ALERTS);
    for (const [channel, isOn] of Object.entries(channels)) if (isOn) this.#add(channel, news, now);
  }

  /** For what the user can learn in no other way. It shows once, even where cards are off. */
  postCard(news: News): void {
    const same = "SELECT 1 FROM notices WHERE channel = 'card' AND title = ? AND body = ?";
    if (!this.#store.db.get(same, news.title, news.body)) this.#add("card", news, Date.now());
  }

  /** Takes back the cards, and the notices not yet sent, that are about such a thing. */
  withdraw(isOver: (about: About) => boolean): void {
    const sql = "SELECT DISTINCT about FROM notices WHERE about IS NOT NULL";
    for (const { about } of this.#store.db.all<{ about: string }>(sql)) {
      if (isOver(JSON.parse(about) as About))
        this.#store.db.run("DELETE FROM notices WHERE about = ?", about);
    }
  }

  /** Takes the notices that wait for a channel. No other caller gets them. */
  claim(channel: Exclude<Channel, "card">, now = Date.now()): ClaimedNotice[] {
    const { db } = this.#store;
    if (!db.get("SELECT 1 FROM notices WHERE channel = ? LIMIT 1", channel)) return [];

    const rows = db.all<Row & Pick<ClaimedNotice, "about">>(
      "DELETE FROM notices WHERE channel = ? RETURNING id, at, tone, title, body, about",
      channel,
    );
    return rows
      .filter(({ at }) => now - at < NEWS_FOR)
      .toSorted((a, b) => a.id - b.id)
      .map(toNotice);
  }

  /** For claimed notices that could not be delivered. They keep their age, and so still lapse. */
  putBack(channel: Exclude<Channel, "card">, notices: readonly ClaimedNotice[]): void {
    for (const { id, at, tone, title, body, about } of notices) {
      this.#store.db.run(
        "INSERT INTO notices (id, at, channel, tone, title, body, about) VALUES (?, ?, ?, ?, ?, ?, ?)",
        id,
        Date.parse(at),
        channel,
        tone,
        title,
        body,
        about,
      );
    }
  }

  cards(): Notice[] {
    return this.#store.db
      .all<Row>(
        `SELECT id, at, tone, title, body,
           iif(about ->> '$.kind' = 'signed-out', about ->> '$.accountId', NULL) AS signInTo
         FROM notices WHERE channel = 'card' ORDER BY id DESC LIMIT ?`,
        MAX_CARDS,
      )
      .map(toNotice);
  }

  dismiss(ids: readonly number[]): void {
    this.#store.db.run(
      "DELETE FROM notices WHERE id IN (SELECT value FROM json_each(?))",
      JSON.stringify(ids),
    );
  }

  #add(channel: string, { tone, title, body, about }: News, now: number): void {
    this.#store.db.run(
      "INSERT INTO notices (at, channel, tone, title, body, about) VALUES (?, ?, ?, ?, ?, ?)",
      now,
      channel,
      tone,
      title,
      body,
      about ? JSON.stringify(about) : null,
    );
  }
}

function toNotice<Stored extends Row>(row: Stored): Omit<Stored, "at"> & { at: string } {
  return { ...row, at: toIso(row.at) };
}
