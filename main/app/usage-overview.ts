import { loadFacts } from "#main/policy/facts.ts";
import { worthShowing } from "#main/quota/accounts/survey.ts";
import { isBeingScanned } from "#main/quota/scanner/leases.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import { backOffUntil } from "#main/quota/scanner/schedule.ts";
import type { Store } from "#main/store/store.ts";
import type { AccountUsage, GaugeUsage } from "#shared/operations/usage.ts";
import type { AccountState } from "#shared/quota/account.ts";
import { evenPace, forecastOf, spanOf } from "#shared/quota/forecast.ts";
import type { Gauge } from "#shared/quota/gauge.ts";
import { isHeld, liveGauges, refusalOf, statusOf } from "#shared/quota/reading.ts";
import { describeOverage, describeUnknown, gaugeLabel, providerName } from "#shared/quota/words.ts";
import { watchedAccounts, watches } from "#shared/rules/condition.ts";
import type { Facts } from "#shared/rules/decision.ts";
import { providerFacts } from "#shared/rules/judge-rule.ts";
import { mayBillUnseen } from "#shared/rules/room.ts";
import { ruleTitle } from "#shared/rules/sentence.ts";
import { toIso } from "#shared/time.ts";

export function usageOverview(store: Store): { accounts: AccountUsage[] } {
  const facts = loadFacts(store);
  return {
    accounts: worthShowing(facts.accounts).map((account) => accountUsage(store, account, facts)),
  };
}

function accountUsage(store: Store, account: AccountState, facts: Facts): AccountUsage {
  const { id, provider, label, email, reading, failure } = account;
  const { now } = facts;
  const logic = providerFacts(facts, provider);
  const mayBill = logic !== undefined && mayBillUnseen(account, { model: null, logic, now });
  return {
    id,
    provider,
    providerName: providerName(facts.providers, provider),
    label,
    email,
    plan: reading?.plan ?? null,
    status: statusOf(account, now),
    readAt: toIso(reading?.readAt ?? null),
    scanning: isBeingScanned(store, account),
    failure,
    isPartial: reading?.isPartial ?? false,
    backOffUntil: toIso(backOffUntil(new ScanRecords(store.db).get(id), now)),
    refusal: refusalOf(account, now),
    overage: reading?.overage
      ? { ...reading.overage, text: describeOverage(reading.overage) }
      : null,
    mayBill,
    note: describeUnknown(account, mayBill, now),
    gauges: liveGauges(account, now).map((gauge) => gaugeUsage(store, gauge, account, facts)),
  };
}

function gaugeUsage(
  { db }: Store,
  gauge: Gauge,
  account: AccountState,
  { rules, providers, now }: Facts,
): GaugeUsage {
  const span = spanOf(gauge);
  const forecast = isHeld(account, now)
    ? null
    : forecastOf(gauge, now, (instant) => new ScanRecords(db).history.at(account.id, instant));
  const watching = rules.filter(
    ({ enabled, condition }) =>
      enabled && watches(condition, gauge) && watchedAccounts(condition, [account]).length > 0,
  );
  return {
    ...gauge,
    label: gaugeLabel(providers, account.provider, gauge),
    resetsAt: toIso(gauge.resetsAt),
    startsAt: toIso(span?.startsAt ?? null),
    pacePercent: span && evenPace(span, now),
    forecast: forecast && { ...forecast, runsOutAt: toIso(forecast.runsOutAt) },
    thresholds: watching.map((rule) => ({
      ruleId: rule.id,
      title: ruleTitle(rule, providers),
      percent: rule.condition.percent,
    })),
  };
}
