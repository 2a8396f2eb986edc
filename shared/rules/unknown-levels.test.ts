import { describe, expect, test } from "vitest";
import { placeLimit, withLimit } from "../quota/limit.ts";
import { withUnreadGauges } from "../quota/reading.ts";
import { DAY, HOUR, MINUTE } from "../time.ts";
import { judgeAccount } from "./condition.ts";
import { Effects } from "./effect.ts";
import {
  aLaunch,
  aMachine,
  anAccount,
  aRule,
  BLOCK,
  change,
  decide,
  factsOf,
  gauge,
  NOON,
  OPEN_PROBE,
  REDIRECT,
  week,
} from "./fixtures.ts";
import { keepWorkingParts, withKeepWorking } from "./keep-working.ts";
import { stepLatches } from "./latch.ts";
import { decideMove } from "./move.ts";
import { ruleStatus } from "./status.ts";

const overage = { unit: "USD", spent: 3, limit: null, balance: null };
const MOVE = { kind: "switch-running" };
const month = (percent) =>
  gauge(percent, {
    window: "monthly",
    resetsAt: NOON + 20 * DAY,
    allowance: { unit: "USD", used: percent, limit: 100 },
  });
const agent = { ...aLaunch(), barred: new Map(), cannotFollow: () => null, probe: OPEN_PROBE };

describe.for([
  { level: "it has no gauge", gauges: [] },
  { level: "only another model has a gauge", gauges: [week(1, "spark"), week(1, "haiku")] },
  { level: "a part of its reply was lost", gauges: [week(1)], isPartial: true },
  { level: "its reading is old", gauges: [week(1)], readAt: NOON - HOUR },
])("with paid use on, where $level", ({ gauges, ...reading }) => {
  const accounts = (id) => [
    anAccount("claude:default", 99),
    anAccount(id, gauges, { ...reading, overage }),
  ];

  test.for([
    ["claude:spare", REDIRECT],
    ["codex:default", change({ provider: "codex" })],
  ])("a launch goes to %s only if the rule allows a bill", ([id, action]) => {
    const landing = (allowPaid) =>
      decide({ accounts: accounts(id), rules: [aRule("go", {}, { ...action, allowPaid })] }).place;
    expect([landing(false).accountId, landing(true).accountId]).toEqual(["claude:default", id]);
  });

  test.for([
    ["claude:spare", MOVE],
    ["codex:default", { ...MOVE, provider: "codex" }],
  ])("a running agent goes to %s only if the rule allows a bill", ([id, action]) => {
    const move = (allowPaid) => {
      const rules = [aRule("go", {}, { ...action, allowPaid })];
      return decideMove(agent, factsOf({ accounts: accounts(id), rules }));
    };
    expect([move(false).obstacle.kind, move(true).kind]).toEqual(["may-bill", "move"]);
  });
});

test("a run on its own uncapped seat waits for no reset", () => {
  const accounts = [anAccount("claude:default", [], { overage })];
  expect(decide({ accounts, launch: { needsRoom: true } }).outcome).toBe("unchanged");
});

test("keep-working passes over a CLI that would bill for everything", () => {
  const accounts = [
    anAccount("claude:default", 10),
    anAccount("codex:default", [], { overage }),
    anAccount("kimi:default", 10),
  ];
  expect(keepWorkingParts(factsOf({ accounts }))[0].rule.action.provider).toBe("kimi");
});

test("rules on the session and the week do not cover a seat, and say so", () => {
  const accounts = [
    anAccount("claude:default", [month(99)]),
    anAccount("claude:spare", [month(5)]),
  ];
  const rules = ["session", "weekly"].map((window) => aRule(window, { window }, REDIRECT));
  const facts = factsOf({ accounts, rules });
  expect(ruleStatus(rules[1], facts, new Effects(facts, aMachine())).text).toBe("No such gauge");

  const completed = withKeepWorking(rules, keepWorkingParts(facts));
  expect(decide({ accounts, rules: completed }).place.accountId).toBe("claude:spare");
});

test("a refusal makes a rule on any gauge act, once until it ends", () => {
  const rule = aRule("stop", {}, BLOCK);
  const refusing = anAccount("claude:default", [], { refusal: "spend cap reached" });
  expect(decide({ accounts: [refusing], rules: [rule] }).outcome).toBe("blocked");

  let latches = [];
  const firings = [refusing, refusing, anAccount("claude:default", 5), refusing].map((account) => {
    const met = judgeAccount(rule.condition, account, NOON).gauges ?? [];
    const step = stepLatches(latches, { line: rule.condition, met, accounts: [account] });
    ({ latches } = step);
    return step.fired.length;
  });
  expect(firings).toEqual([1, 0, 0, 1]);
});

test("a gauge that an odd reply lost still blocks, and proves no room", () => {
  const earlier = anAccount("claude:default", [gauge(99), week(5)]).reading;
  const account = anAccount("claude:default", [week(6)], { isPartial: true });
  const under = aRule("under", { comparator: "drops-under" }, BLOCK).condition;

  expect(judgeAccount(under, account, NOON).kind).toBe("not-met");
  expect(withUnreadGauges(account.reading, earlier).gauges).toEqual([week(6), gauge(99)]);
  expect(withUnreadGauges({ ...account.reading, isPartial: false }, earlier).gauges).toHaveLength(
    1,
  );
});

const HIT = { at: NOON + MINUTE, window: null, resetsAt: null };
const unmeasured = { window: "weekly", pool: null, resetsAt: NOON + 3 * DAY };

test.for([
  { when: "it still shows no level", later: { unmeasured, plan: "Lite" }, isRefused: true },
  { when: "it shows a level", gauges: [week(2)], later: {}, isRefused: false },
  { when: "it is another plan", later: { unmeasured, plan: "Heavy" }, isRefused: false },
  {
    when: "credit has been bought",
    later: { unmeasured, overage: { ...overage, balance: 10 } },
    isRefused: false,
  },
  { when: "its week is over", later: { unmeasured }, days: 3, isRefused: false },
])("after a plan with no level refused us, when $when", ({ gauges = [], later, ...row }) => {
  const before = anAccount("grok:default", [], { unmeasured, plan: "Lite" });
  const now = NOON + (row.days ?? 2) * DAY;
  const account = anAccount("grok:default", gauges, { ...later, readAt: now });
  const { reading } = withLimit(account, placeLimit(HIT, before.reading), now);

  expect([reading.refusal !== null, reading.gauges[0]?.usedPercent === 100]).toEqual([
    row.isRefused,
    row.isRefused,
  ]);
});

test("a seat that refused us has room again once a later reading says so, not next month", () => {
  const limit = placeLimit(HIT, anAccount("claude:default", [month(30)]).reading);
  const levelAt = (now) =>
    withLimit(anAccount("claude:default", [month(30)], { readAt: now }), limit, now).reading
      .gauges[0].usedPercent;
  expect([levelAt(NOON + 2 * MINUTE), levelAt(NOON + HOUR)]).toEqual([100, 30]);
});
