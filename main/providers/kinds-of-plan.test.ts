import { expect, test } from "vitest";
import { describeAllowance, describeOverage, windowLabel } from "#shared/quota/words.ts";
import * as antigravity from "./antigravity/gauges.ts";
import * as claude from "./claude/scan-result.ts";
import * as codex from "./codex/scan-result.ts";
import * as cursor from "./cursor/gauges.ts";
import * as grok from "./grok/gauges.ts";
import * as kimi from "./kimi/gauges.ts";
import * as go from "./opencode/go-gauges.ts";
import * as zai from "./opencode/zai-gauges.ts";
import { NOW, sample } from "./sample-fixtures.ts";

/** All that a reading says, in the words that a user sees. */
function told({ reading, failure }) {
  if (!reading) return failure.kind;
  const { gauges, overage, refusal, unmeasured, isPartial } = reading;
  const day = ({ resetsAt }) => resetsAt && `to ${new Date(resetsAt).toISOString().slice(5, 10)}`;
  const join = (parts, between) => parts.filter(Boolean).join(between);
  const lines = gauges.map((gauge) => {
    const amounts = gauge.allowance && `(${describeAllowance(gauge.allowance)})`;
    return join(
      [gauge.pool, windowLabel(gauge), `${gauge.usedPercent}%`, amounts, day(gauge)],
      " ",
    );
  });
  const rest = [
    unmeasured && `${windowLabel(unmeasured)} unknown ${day(unmeasured)}`,
    overage && `paid: ${describeOverage(overage)}`,
    refusal && `refused: ${refusal}`,
    isPartial && "partial",
  ];
  return join([...lines, ...rest], "; ").replaceAll("\u00A0", " ");
}

const SEAT = sample("claude", "usage-enterprise-seat");
const extra = (more) => ({ extra_usage: { ...SEAT.extra_usage, ...more } });
const SESSION = { five_hour: { utilization: 12 } };

test.for([
  ["a seat", SEAT, "Month 62.5% (€500.00 of €800.00) to 01-01"],
  ["a seat in the newer form", { spend: SEAT.spend }, "Month 62.5% (€500.00 of €800.00) to 01-01"],
  [
    "a seat past its allowance",
    extra({ is_enabled: false, used_credits: 80_412, disabled_reason: "org_level_disabled_until" }),
    "Month 100% (€804.12 of €800.00) to 01-01",
  ],
  [
    "a seat whose organisation has run out",
    extra({ is_enabled: false, disabled_reason: "out_of_credits" }),
    "refused: spending is switched off for this seat",
  ],
  [
    "a seat with no cap",
    extra({ monthly_limit: null, utilization: null }),
    "paid: €500.00 spent, uncapped",
  ],
  [
    "a seat with an allowance of nothing",
    extra({ monthly_limit: 0, used_credits: 0 }),
    "Month 100% (€0.00 of €0.00) to 01-01",
  ],
  [
    "yen past a session",
    { ...SESSION, ...extra({ currency: "jpy", decimal_places: undefined }) },
    "Session 12%; paid: ¥50,000 of ¥80,000 spent",
  ],
  [
    "a seat in dinars",
    extra({ currency: "BHD", decimal_places: 3 }),
    "Month 62.5% (BHD 50.000 of BHD 80.000) to 01-01",
  ],
  [
    "a session that cannot be read, which does not make it a seat",
    { five_hour: { utilization: "lots" }, ...extra() },
    "paid: €500.00 of €800.00 spent; partial",
  ],
  [
    "a damaged row",
    { ...SESSION, limits: [{ kind: "weekly_scoped", percent: "?" }] },
    "Session 12%; partial",
  ],
  [
    "a personal plan that shows no window",
    extra(),
    "Month 62.5% (€500.00 of €800.00) to 01-01; paid: €500.00 of €800.00 spent; partial",
    "max",
  ],
])("Claude, %s", ([, usage, says, plan = "enterprise"]) => {
  const answer = { subscription_type: plan, rate_limits_available: true, rate_limits: usage };
  expect(told(claude.toScan({ answer, state: {}, log: "", now: NOW }))).toBe(says);
});

const BUSINESS = sample("codex", "limits-business-seat");
const member = (limit, more) => ({
  rateLimits: {
    ...BUSINESS.rateLimits,
    individualLimit: { ...BUSINESS.rateLimits.individualLimit, ...limit },
    ...more,
  },
});
const lasting = (windowDurationMins, usedPercent) => ({ windowDurationMins, usedPercent });

test.for([
  ["a seat", BUSINESS, "Month 84.52% (2,113 of 2,500 credits) to 01-09; spark Session 3% to 12-31"],
  ["a seat in dollars", member({ unit: "usd" }), "Month 84.52% ($2,113.00 of $2,500.00) to 01-09"],
  ["a seat in a new unit", member({ unit: "tokens" }), "Month 85% to 01-09"],
  [
    "a seat with no cap",
    member({ limit: "unlimited", remainingPercent: 100 }),
    "paid: 2,113 credits spent, uncapped",
  ],
  [
    "a spent seat",
    member({ used: "2500.75" }, { spendControlReached: true }),
    "Month 100% (2,500.75 of 2,500 credits) to 01-09; refused: spend cap reached",
  ],
  [
    "a team plan with credits past its week",
    member({}, { primary: lasting(10_080, 40) }),
    "Week 40%; paid: 2,113 of 2,500 credits spent",
  ],
  ["a free plan", { rateLimits: { primary: lasting(43_200, 9) } }, "Month 9%"],
  [
    "two short windows",
    { rateLimits: { primary: lasting(60, 70), secondary: lasting(300, 20) } },
    "1-hour limit 70%; Session 20%",
  ],
])("Codex, %s", ([, result, says]) => {
  expect(told(codex.toScan(undefined, { id: 3, result }, NOW))).toBe(says);
});

const CYCLE = { billingCycleEnd: "1799915422000" };
const spending = (spendLimitUsage, planUsage = { totalPercentUsed: 100 }) => ({
  ...CYCLE,
  planUsage,
  spendLimitUsage,
});
const FULL = "included Month 100% to 01-14";
const ZEROS = { totalPercentUsed: 0, autoPercentUsed: 0, apiPercentUsed: 0 };
const TEAM = { limitType: "team" };

test.for([
  ["no cap", spending({ individualUsed: 4150 }), `${FULL}; paid: $41.50 spent, uncapped`],
  [
    "no cap, and only a total",
    spending({ individualUsed: 0, totalSpend: 4150 }),
    `${FULL}; paid: $41.50 spent, uncapped`,
  ],
  [
    "a cap and what remains",
    spending({ individualLimit: 5000, individualRemaining: 850 }),
    `${FULL}; paid: $41.50 of $50.00 spent`,
  ],
  [
    "a pool",
    spending({ pooledLimit: 90_000, pooledUsed: 0, pooledRemaining: 60_000 }),
    `${FULL}; paid: $300.00 of $900.00 spent`,
  ],
  [
    "a team seat in dollars",
    spending(TEAM, { ...ZEROS, limit: 2000, remaining: 300 }),
    "included Month 85% ($17.00 of $20.00) to 01-14",
  ],
  [
    "a team seat with model groups",
    spending(TEAM, { autoPercentUsed: 4, apiPercentUsed: 30, limit: 2000, totalSpend: 7000 }),
    "auto Month 4% to 01-14; api Month 30% to 01-14",
  ],
  ["a team seat with placeholders", spending(TEAM, ZEROS), "unreadable"],
])("Cursor, %s", ([, body, says]) => {
  expect(told(cursor.toScan(body, NOW))).toBe(says);
});

const purse = (used, limit) => ({ enabled: true, used, limit });

test.for([
  [
    "a plan in dollars",
    { individualUsage: { plan: purse(1500, 2000) } },
    "included Month 75% ($15.00 of $20.00) to 01-14",
  ],
  [
    "a pool, and a placeholder beside the team's spend",
    {
      individualUsage: { onDemand: purse(0, 0) },
      teamUsage: { pooled: purse(20_000, 80_000), onDemand: purse(700, 9000) },
    },
    "included Month 25% ($200.00 of $800.00) to 01-14; paid: $7.00 of $90.00 spent",
  ],
  ["no cap", { individualUsage: { overall: purse(990, null) } }, "paid: $9.90 spent, uncapped"],
])("Cursor's summary, %s", ([, body, says]) => {
  expect(told(cursor.fromSummary({ ...CYCLE, ...body }, NOW))).toBe(says);
});

test("Cursor's count of requests outranks the summary's zero, and keeps its reset and spend", () => {
  const requests = cursor.fromRequestCount(
    { "gpt-4": { numRequests: 450, maxRequestUsage: 500 }, startOfMonth: "2027-01-31T00:00:00Z" },
    NOW,
  );
  const individualUsage = { plan: { totalPercentUsed: 0 }, onDemand: purse(300, 1000) };
  const summary = cursor.fromSummary({ ...CYCLE, individualUsage }, NOW);

  expect(told(requests)).toBe("included Month 90% (450 of 500 requests) to 02-28");
  expect(told({ reading: cursor.combined(summary.reading, requests.reading) })).toBe(
    "included Month 90% (450 of 500 requests) to 01-14; paid: $3.00 of $10.00 spent",
  );
});

const currentPeriod = { type: "USAGE_PERIOD_TYPE_WEEKLY", start: "2026-12-28", end: "2027-01-04" };

test.for([
  ["no percent", { currentPeriod }, "Week unknown to 01-04"],
  [
    "products, of which one is odd",
    { currentPeriod, productUsage: [{ usagePercent: 5 }, { usagePercent: "most" }] },
    "Week unknown to 01-04",
  ],
  [
    "a period of a new type",
    { currentPeriod: { start: "2026-12-21", end: "2027-01-04" }, creditUsagePercent: 8 },
    "14-day limit 8% to 01-04",
  ],
  [
    "prepaid credit",
    { currentPeriod, prepaidBalance: { val: "-1250" } },
    "Week unknown to 01-04; paid: $12.50 left",
  ],
])("Grok, %s", ([, config, says]) => {
  expect(told(grok.toScan({ config }, NOW))).toBe(says);
});

test("Kimi's windows of any length, and its wallet in its own currency", () => {
  const row = (duration, unit, detail) => ({
    window: { duration, timeUnit: `TIME_UNIT_${unit}` },
    detail: { limit: "200", used: "50", ...detail },
  });
  const body = {
    limits: [row(3, "HOUR"), row(1, "MONTH", { reset_at: "2027-01-20" }), "?"],
    boosterWallet: {
      balance: { type: "BOOSTER", amountLeft: "2550000000" },
      monthlyChargeLimit: { currency: "CNY" },
    },
  };
  expect(told(kimi.toScan(body, NOW))).toBe(
    "3-hour limit 25%; Month 25% to 01-20; paid: CN¥25.50 left; partial",
  );

  const quota = {
    usages: { limit7d: { usedRatio: 1 } },
    extraUsage: { balanceCents: 2550, currency: "CNY" },
  };
  expect(told(kimi.fromLocalServer({ data: { quota } }, NOW))).toBe(
    "Week 100%; paid: CN¥25.50 left",
  );
});

test("OpenCode's plans, with a refusal that has no percent and windows of other lengths", () => {
  const usage = { rolling: { status: "rate-limited" }, weekly: { percent: "40" } };
  expect(told(go.toScan({ usage }, NOW))).toBe("Session 100%; Week 40%");

  const row = (number, unit) => ({ type: "CREDIT_LIMIT", number, unit, percentage: 7 });
  expect(told(zai.toScan({ data: { limits: [row(24, 3), row(2, 6), row(1, 9)] } }, NOW))).toBe(
    "Day 7%; 14-day limit 7%; Limit 7%",
  );
});

test("Antigravity's windows of other lengths stay in their group", () => {
  const buckets = [
    { id: "gemini-daily", remaining_fraction: 0.5 },
    { id: "gemini-3h", window: "3h", remaining_fraction: 0.25 },
    { id: "gemini-weekly", window: "weekly" },
  ];
  const command = { name: "usage", data: { groups: [{ name: "Gemini Models", buckets }] } };
  expect(told(antigravity.toScan({ status: "SUCCESS", command }, NOW))).toBe(
    "gemini 3-hour limit 75%; gemini Day 50%",
  );
});
