import { ActivityLog } from "#main/activity/activity-log.ts";
import { type News, Notices, USAGE_ALERTS } from "#main/activity/notices.ts";
import { Latches } from "#main/policy/latches.ts";
import type { Setting } from "#main/store/settings.ts";
import type { Store } from "#main/store/store.ts";
import type { AccountState } from "#shared/quota/account.ts";
import { fullest, isSameGauge } from "#shared/quota/gauge.ts";
import { RED_FROM } from "#shared/quota/levels.ts";
import { accountName, describeAllowance, gaugeLabel } from "#shared/quota/words.ts";
import { type Evidence, judgeAccount } from "#shared/rules/condition.ts";
import { gaugeWords } from "#shared/rules/decision-words.ts";
import type { Facts } from "#shared/rules/decision.ts";
import { type Latch, stepLatches } from "#shared/rules/latch.ts";
import { anyGaugeReaches } from "#shared/rules/templates.ts";
import { formatInstant, HOUR } from "#shared/time.ts";

/** The accounts whose sign-out has been told. */
const TOLD_SIGNED_OUT: Setting<string[]> = { key: "toldSignedOut", initial: [] };

/** Posts the alerts that the latest readings call for. Call it inside a transaction. */
export function postUsageAlerts(store: Store, facts: Facts): void {
  const { enabled, thresholds, onReset } = store.settings.get(USAGE_ALERTS);
  if (!enabled) return;

  postSignOuts(store, facts);
  const latches = new Latches(store.db);
  for (const account of facts.accounts) {
    const step = (
      name: string,
      percent: number,
    ): { before: Latch[]; after: Latch[]; fired: Evidence[]; subject: string } => {
      const subject = `${name}:${account.id}`;
      const line = anyGaugeReaches(account.provider, percent);
      const finding = judgeAccount(line, account, facts.now);
      const before = latches.get(subject);
      const { latches: after, fired } = stepLatches(before, {
        line,
        met: finding.kind === "met" ? finding.gauges : [],
        accounts: [account],
      });
      return { before, after, fired, subject };
    };

    // One reading that passes several thresholds, or on several gauges, is one piece of news.
    const crossed = thresholds.flatMap((percent) => {
      const { subject, after, fired } = step(`alert-${percent}`, percent);
      latches.set(subject, after);
      return fired;
    });
    const gauge = fullest(crossed);
    if (gauge) {
      new Notices(store).withdraw(
        (about) =>
          about.kind === "gauge" &&
          about.gauge.accountId === account.id &&
          isSameGauge(about.gauge, gauge),
      );
      post(store, account, crossingNotice(gauge, facts), facts.now);
    }

    // The clock alone ends a full window: an idle account may never be read again.
    const { subject, before, after } = step("full", RED_FROM);
    const stillFull = after.filter(({ resetsAt }) => facts.now < (resetsAt ?? Infinity));
    latches.set(subject, stillFull);
    const reset = before.find(
      (latch) =>
        !stillFull.some((other) => isSameGauge(latch, other)) &&
        facts.now - (latch.resetsAt ?? facts.now) < HOUR,
    );
    if (reset && onReset)
      post(store, account, resetNotice(reset, stillFull, account, facts), facts.now);
  }
}

/** Only of an account that has been read: one that never was has lost nothing. */
function postSignOuts(store: Store, { accounts, providers, now }: Facts): void {
  const told = store.settings.get(TOLD_SIGNED_OUT);
  const out = accounts.filter(({ reading, failure }) => reading && failure?.kind === "signed-out");
  for (const account of out.filter(({ id }) => !told.includes(id))) {
    const title = `${accountName(providers, account.id)} is signed out`;
    const body = "Its gauges cannot be read, and no rule sends work there.";
    const about = { kind: "signed-out", accountId: account.id } as const;
    post(store, account, { tone: "amber", title, body, about }, now);
  }
  const ids = out.map(({ id }) => id);
  if (ids.join() !== told.join()) store.settings.set(TOLD_SIGNED_OUT, ids);
}

function crossingNotice(gauge: Evidence, { providers }: Facts): News {
  const reset =
    gauge.resetsAt === null
      ? "Its reset time is not known."
      : `Resets ${formatInstant(gauge.resetsAt)}.`;
  return {
    tone: gauge.usedPercent >= RED_FROM ? "red" : "amber",
    title: gaugeWords(gauge, providers),
    body: gauge.allowance ? `${describeAllowance(gauge.allowance)} used. ${reset}` : reset,
    about: { kind: "gauge", gauge },
  };
}

function resetNotice(
  latch: Latch,
  [blocking]: Latch[],
  account: AccountState,
  { providers }: Facts,
): News {
  const label = (gauge: Latch): string => gaugeLabel(providers, account.provider, gauge);
  return {
    tone: "calm",
    title: `${accountName(providers, account.id)}: ${label(latch)} has reset`,
    body: blocking ? `${label(blocking)} is still full.` : "There is room again.",
    about: blocking
      ? { kind: "gauge", gauge: { ...blocking, usedPercent: blocking.peakPercent } }
      : { kind: "room", accountId: account.id },
  };
}

function post(store: Store, { id, provider }: AccountState, news: News, now: number): void {
  new Notices(store).post(news, now);
  new ActivityLog(store.db).record(
    { kind: "alert", outcome: "done", summary: news.title, provider, accountId: id },
    now,
  );
}
