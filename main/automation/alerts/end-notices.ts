import { type About, Notices } from "#main/activity/notices.ts";
import { machineOf } from "#main/launch/machine.ts";
import type { Store } from "#main/store/store.ts";
import { isSameGauge } from "#shared/quota/gauge.ts";
import { RED_FROM } from "#shared/quota/levels.ts";
import { watchedGauges } from "#shared/quota/reading.ts";
import { judgeCondition } from "#shared/rules/condition.ts";
import { isPaused } from "#shared/rules/decide.ts";
import type { Facts } from "#shared/rules/decision.ts";
import { Effects, hasEffect } from "#shared/rules/effect.ts";

/** Readings of one window wobble by less than this. */
const WOBBLE = 5;

/** An alert ends when it stops being true. Activity keeps it. */
export function endNotices(store: Store, facts: Facts): void {
  let effects: Effects | undefined;

  function holds(about: About): boolean {
    if (about.kind === "no-environment") return true;
    if ("ruleId" in about) {
      const rule = facts.rules.find(({ id }) => id === about.ruleId);
      if (!rule?.enabled || isPaused(facts)) return false;
      if (judgeCondition(rule.condition, facts.accounts, facts.now).kind !== "met") return false;
      effects ??= new Effects(facts, machineOf(store, facts.accounts));
      const effect = effects.of(rule);
      return about.kind === "stuck" ? effect.kind === "stuck" : hasEffect(effect);
    }

    const { accountId } = about.kind === "gauge" ? about.gauge : about;
    const account = facts.accounts.find(({ id }) => id === accountId);
    if (!account) return false;
    if (about.kind === "signed-out") return account.failure?.kind === "signed-out";

    const gauges = watchedGauges(account, facts.now);
    if (about.kind !== "gauge") return gauges.every(({ usedPercent }) => usedPercent < RED_FROM);
    const { gauge: then } = about;
    return (
      facts.now < (then.resetsAt ?? Infinity) &&
      gauges.some(
        (gauge) => isSameGauge(gauge, then) && gauge.usedPercent > then.usedPercent - WOBBLE,
      )
    );
  }

  new Notices(store).withdraw((about) => !holds(about));
}
