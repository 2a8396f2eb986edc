import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HOUR } from "../time.ts";
import { newsOf, reportOf } from "./decision-words.ts";
import {
  anAccount,
  aRule,
  BLOCK,
  change,
  decide,
  factsOf,
  gauge,
  NOON,
  REDIRECT,
  week,
} from "./fixtures.ts";

const TO_CODEX = change({ provider: "codex" });
const FULL = anAccount("claude:default", 99);
const CODEX = anAccount("codex:default", 10);
const OVERAGE = { unit: "USD", spent: 0, limit: null, balance: null };

const summarise = ({ outcome, place, steps, block }) => ({
  outcome,
  ...place,
  by: [...steps, block].flatMap((acted) => acted?.rule?.id ?? []),
});

describe("which launches a rule touches", () => {
  const accounts = [
    anAccount("claude:default", [gauge(10), week(100, "fable")]),
    anAccount("claude:work", 5),
    CODEX,
  ];

  test.each([
    {
      when: "the model draws on the full gauge",
      launch: { model: "claude-fable-5-2" },
      outcome: "blocked",
    },
    { when: "the default model counts in every group", launch: {}, outcome: "blocked" },
    { when: "--model default does too", launch: { model: "default" }, outcome: "blocked" },
    { when: "another model", launch: { model: "sonnet" }, outcome: "unchanged" },
    {
      when: "another model, under All models",
      launch: { model: "sonnet" },
      action: { launchModels: "all" },
      outcome: "blocked",
    },
    { when: "a healthy account", launch: { accountId: "claude:work" }, outcome: "unchanged" },
    { when: "an account that we do not watch", launch: { accountId: null }, outcome: "unchanged" },
    { when: "another provider", launch: { provider: "codex" }, outcome: "unchanged" },
    { when: "another origin", launch: {}, action: { scope: "scheduled" }, outcome: "unchanged" },
    {
      when: "its origin",
      launch: { origin: "webhook" },
      action: { scope: "webhook" },
      outcome: "blocked",
    },
    { when: "a pinned account", launch: { pinned: true }, outcome: "unchanged" },
    {
      when: "its own API key",
      launch: { ownSignIn: { kind: "key", source: "an API key" } },
      outcome: "unchanged",
    },
    { when: "the rule is off", launch: {}, more: { enabled: false }, outcome: "unchanged" },
    { when: "the rules are paused", launch: {}, pausedUntil: NOON + 1, outcome: "unchanged" },
    { when: "the pause has just ended", launch: {}, pausedUntil: NOON, outcome: "blocked" },
  ])("$when: $outcome", ({ launch, action, more, pausedUntil = null, outcome }) => {
    const rules = [aRule("block", {}, { ...BLOCK, ...action }, more)];
    expect(decide({ launch, rules, accounts, pausedUntil }).outcome).toBe(outcome);
  });

  test("a drops-under rule touches launches on any account, and may send them to the one it watches", () => {
    const rules = [
      aRule(
        "spare",
        { accountId: "claude:work", comparator: "drops-under", percent: 20 },
        { ...REDIRECT, accountId: "claude:work" },
      ),
    ];
    expect(decide({ rules, accounts }).place.accountId).toBe("claude:work");
  });
});

test("the first satisfied launch rule wins, whatever its action", () => {
  const [block, cross] = [aRule("block", {}, BLOCK), aRule("cross", {}, TO_CODEX)];
  const passedOver = [
    aRule("unmet", { percent: 100 }, BLOCK),
    aRule("move", {}, { kind: "switch-running" }),
  ];
  const accounts = [FULL, CODEX];
  expect(summarise(decide({ rules: [...passedOver, block, cross], accounts }))).toMatchObject({
    outcome: "blocked",
    by: ["block"],
  });
  expect(summarise(decide({ rules: [...passedOver, cross, block], accounts }))).toMatchObject({
    provider: "codex",
    by: ["cross"],
  });
});

describe("a destination that cannot take the launch is skipped, and the next rule is tried", () => {
  test.each([
    { codex: anAccount("codex:default", null, { failure: "signed-out" }), obstacle: "signed-out" },
    { codex: anAccount("codex:default", 100), obstacle: "exhausted" },
    {
      codex: anAccount("codex:default", [], { refusal: "spend cap reached" }),
      obstacle: "refused",
    },
    {
      codex: anAccount("codex:default", null, { failure: "api-key" }),
      obstacle: "api-key",
      paidWorks: true,
    },
    {
      codex: anAccount("codex:default", 100, { overage: OVERAGE }),
      obstacle: "overage",
      paidWorks: true,
    },
    {
      codex: anAccount("codex:default", [], { overage: { ...OVERAGE, balance: 40 } }),
      obstacle: "may-bill",
      paidWorks: true,
    },
    {
      codex: CODEX,
      probe: { obstacleOn: () => ({ kind: "cannot-follow", reason: "no" }) },
      obstacle: "cannot-follow",
    },
  ])("$obstacle", ({ codex, probe, obstacle, paidWorks }) => {
    const withAction = (action) =>
      decide({
        rules: [aRule("cross", {}, action), aRule("block", {}, BLOCK)],
        accounts: [FULL, codex],
        probe,
      });
    expect(withAction(TO_CODEX)).toMatchObject({
      outcome: "blocked",
      trace: [{ kind: "skipped", obstacle: { kind: obstacle } }, { kind: "met" }],
    });
    expect(withAction({ ...TO_CODEX, allowPaid: true }).outcome).toBe(
      paidWorks ? "changed" : "blocked",
    );
  });

  test.each([
    { when: "merely unread", codex: anAccount("codex:default", null, { failure: "timed-out" }) },
    {
      when: "full only for a model that the launch would not use",
      codex: anAccount("codex:default", [gauge(1), week(100, "spark")]),
    },
    {
      when: "overage is on but the plan has room",
      codex: anAccount("codex:default", 50, { overage: OVERAGE }),
    },
  ])("but not one that is $when", ({ codex }) => {
    expect(
      decide({ rules: [aRule("cross", {}, TO_CODEX)], accounts: [FULL, codex] }).place.provider,
    ).toBe("codex");
  });
});

describe("a redirect", () => {
  const redirect = (others, more = {}) =>
    decide({ rules: [aRule("r", {}, REDIRECT)], accounts: [FULL, ...others], ...more });

  test("picks the usable account with the most room in its tightest window", () => {
    const others = [
      anAccount("claude:unread", null),
      anAccount("claude:tight-week", [gauge(0), week(80)]),
      anAccount("claude:roomy", [gauge(40), week(40)]),
      anAccount("claude:out", 0, { failure: "signed-out" }),
    ];
    expect(redirect(others).place.accountId).toBe("claude:roomy");
  });

  test("skips an account that meets the condition too, but only for this launch's model", () => {
    const others = [anAccount("claude:work", [gauge(1), week(95, "fable")])];
    expect(redirect(others, { launch: { model: "fable" } }).trace).toMatchObject([
      { obstacle: { kind: "meets-condition" } },
    ]);
    expect(redirect(others, { launch: { model: "haiku" } }).place.accountId).toBe("claude:work");
  });

  test("with no other account says so", () => {
    expect(redirect([])).toMatchObject({
      outcome: "unchanged",
      trace: [{ obstacle: { kind: "no-other-account" } }],
    });
  });
});

describe("a change of model", () => {
  const models = { codex: [{ id: "gpt-5.5", efforts: ["low", "medium", "high", "xhigh"] }] };
  const modelMap = [
    { source: "fable", targetModel: "gpt-6-astra", targetEffort: "xhigh" },
    { source: "haiku" },
  ];
  const rules = [
    aRule("r", {}, change({ provider: "codex", model: "gpt-5.5", modelMap })),
    aRule("block", {}, BLOCK),
  ];

  test.each([
    {
      from: { model: "claude-fable-5-2[1m]" },
      to: { provider: "codex", model: "gpt-6-astra", effort: "xhigh" },
    },
    {
      from: { model: "haiku" },
      to: { provider: "claude", model: "haiku", effort: null, outcome: "unchanged" },
    },
    {
      from: { model: "opus", effort: "low" },
      to: { provider: "codex", model: "gpt-5.5", effort: "low" },
    },
    { from: { effort: "max" }, to: { provider: "codex", model: "gpt-5.5", effort: "xhigh" } },
  ])("$from goes to $to", ({ from, to }) => {
    expect(
      summarise(decide({ launch: from, rules, models, accounts: [FULL, CODEX] })),
    ).toMatchObject(to);
  });

  test("on the same account ends the matter", () => {
    const lighter = [aRule("light", {}, change({ model: "haiku" })), aRule("block", {}, BLOCK)];
    expect(summarise(decide({ rules: lighter, accounts: [FULL] }))).toMatchObject({
      model: "haiku",
      by: ["light"],
    });
  });
});

describe("where a launch lands it is judged again", () => {
  const onCodex = (id, action) => aRule(id, { provider: "codex" }, action);
  const accounts = [FULL, anAccount("codex:default", 95), anAccount("codex:spare", 5)];

  test("so rules cascade, in any order", () => {
    const rules = [onCodex("spare", REDIRECT), aRule("cross", {}, TO_CODEX)];
    expect(summarise(decide({ rules, accounts }))).toMatchObject({
      accountId: "codex:spare",
      by: ["cross", "spare"],
    });
  });

  test("and a cycle stops short of the place it left", () => {
    const decision = decide({
      rules: [aRule("there", {}, TO_CODEX), onCodex("back", change({ provider: "claude" }))],
      accounts,
    });
    expect(decision.place.provider).toBe("codex");
    expect(decision.trace.at(-1).obstacle.kind).toBe("already-left");
  });
});

describe("the temporary override", () => {
  const override = {
    provider: "codex",
    accountId: null,
    model: "gpt-6-luna",
    effort: null,
    everyProvider: true,
    until: NOON + HOUR,
  };
  const lighter = aRule("light", { provider: "codex" }, change({ effort: "low" }));
  const accounts = [FULL, anAccount("codex:default", 95)];

  test.each([
    {
      when: "takes the place of changes, and of blocks where it came from",
      rules: [aRule("b", {}, BLOCK), lighter],
      to: { outcome: "changed", model: "gpt-6-luna", effort: null },
    },
    {
      when: "is blocked where it lands",
      rules: [lighter, aRule("b", { provider: "codex" }, BLOCK)],
      to: { outcome: "blocked" },
    },
    { when: "yields to a pin", launch: { pinned: true }, to: { provider: "claude" } },
    { when: "holds while the rules are paused", pausedUntil: NOON + 1, to: { provider: "codex" } },
    { when: "ends on time", override: { ...override, until: NOON }, to: { provider: "claude" } },
    {
      when: "can leave other CLIs alone",
      override: { ...override, everyProvider: false },
      to: { provider: "claude" },
    },
  ])("$when", ({ to, ...situation }) => {
    expect(summarise(decide({ accounts, override, ...situation }))).toMatchObject(to);
  });
});

describe("the one line", () => {
  test.each([
    {
      rules: [aRule("Overflow", {}, TO_CODEX)],
      accounts: [FULL, CODEX],
      line: 'Quota rule "Overflow": Claude session is at 99%. Launching on Codex.',
    },
    {
      rules: [aRule("Stop", {}, BLOCK)],
      accounts: [FULL],
      line: expect.stringMatching(
        /^Quota rule "Stop": launch blocked\. Claude session is at 99% and resets in 3 h \(/,
      ),
    },
    {
      rules: [aRule("Spare", {}, REDIRECT)],
      accounts: [anAccount("claude:default", 100, { overage: OVERAGE })],
      line: 'Quota rule "Spare" skipped: Claude session is at 100%, but there is no other account. Launching on Claude, where paid overage is on.',
    },
    {
      rules: [aRule("Spare", {}, REDIRECT), aRule("Overflow", {}, TO_CODEX)],
      accounts: [FULL, CODEX],
      line: expect.not.stringContaining("Spare"),
    },
    { rules: [aRule("Stop", { percent: 100 }, BLOCK)], accounts: [FULL], line: null },
  ])("case %#", ({ line, ...situation }) => {
    expect(newsOf(decide(situation), factsOf(situation))).toEqual(line);
  });
});

test("a block lifts at the last reset among the gauges that hold it", () => {
  const situation = {
    rules: [aRule("b", {}, BLOCK)],
    accounts: [anAccount("claude:default", [gauge(100), week(91)])],
  };
  expect(reportOf(decide(situation), factsOf(situation)).retryAt).toBe("2027-01-04T12:00:00.000Z");
});

test("any decision ends, uses each rule once, never returns, and never lands where it must not", async () => {
  const IDS = ["claude:default", "claude:a", "claude:b", "codex:default", "codex:a"];
  const provider = fc.constantFrom("claude", "codex");
  const accounts = fc.tuple(
    ...IDS.map((id) =>
      fc
        .tuple(
          fc.constantFrom(null, 0, 50, 95, 99, 100),
          fc.constantFrom(null, null, null, "signed-out", "api-key"),
          fc.constantFrom(null, OVERAGE),
        )
        .map(([used, failure, overage]) => anAccount(id, used, { failure, overage })),
    ),
  );
  const action = fc.oneof(
    { weight: 1, arbitrary: fc.constant(BLOCK) },
    { weight: 4, arbitrary: fc.constant(REDIRECT) },
    { weight: 4, arbitrary: provider.map((to) => change({ provider: to, effort: "low" })) },
  );
  const condition = fc.record({
    provider,
    percent: fc.constantFrom(1, 60, 99),
    comparator: fc.constantFrom("reaches", "reaches", "drops-under"),
  });
  const rules = fc
    .array(fc.tuple(condition, action), { minLength: 3, maxLength: 12 })
    .map((all) => all.map(([c, a], index) => aRule(`r${index}`, c, a)));

  let cascades = 0;
  await fc.assert(
    fc.property(fc.record({ rules, accounts }), (situation) => {
      const { steps } = decide(situation);
      const moves = steps.filter(({ from, to }) => from.accountId !== to.accountId);
      const visited = ["claude:default", ...moves.map(({ to }) => to.accountId)];
      expect(new Set(steps.map(({ rule }) => rule.id)).size).toBe(steps.length);
      expect(new Set(visited).size).toBe(visited.length);
      for (const { to } of moves) {
        const { failure, reading } = situation.accounts.find(({ id }) => id === to.accountId);
        expect(failure).toBeNull();
        expect(reading?.gauges[0].usedPercent).not.toBe(100);
      }
      cascades += Number(moves.length > 1);
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(cascades).toBeGreaterThan(20);
});
