import { Notices } from "#main/alerts/notices.ts";
import type { Store } from "#main/store/store.ts";
import type { AccountId } from "#shared/quota/account.ts";
import type { MoveReason } from "#shared/rules/move.ts";
import type { Origin } from "#shared/rules/vocabulary.ts";

const HEADLINES = {
  done: { tone: "amber", title: "A running agent was moved" },
  failed: { tone: "red", title: "A running agent could not be moved" },
  blocked: { tone: "red", title: "A running agent has nowhere to go" },
} as const;

export interface MoveNews {
  outcome: keyof typeof HEADLINES;
  summary: string;
  reason: MoveReason;
  /** Where the agent is now. */
  accountId: AccountId;
  origin: Origin;
}

/** Tells Activity, the alert channels and the list of running agents. */
export function logMove(store: Store, { reason: { rule }, ...news }: MoveNews): void {
  store.db.transaction(() => {
    const { provider } = rule.condition;
    store.activity.record({ ...news, kind: "move", provider, ruleIds: [rule.id] });
    new Notices(store).post({ ...HEADLINES[news.outcome], body: news.summary });

    const listed = store.running.list().find(({ pid }) => pid === process.pid);
    if (listed && listed.accountId !== news.accountId) {
      const ruleIds = news.outcome === "done" ? [rule.id] : [];
      store.running.put({ ...listed, accountId: news.accountId, ruleIds });
    }
  });
}
