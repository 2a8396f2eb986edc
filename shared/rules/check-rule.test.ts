import { expect, test } from "vitest";
import { checkRule } from "./check-rule.ts";
import { anAccount, aRule, BLOCK, change, factsOf, REDIRECT } from "./fixtures.ts";
import { hides } from "./hides.ts";
import { modelMapByTier } from "./models.ts";
import { applyPatch } from "./patch.ts";
import { ruleSentence, ruleTitle } from "./sentence.ts";
import { templatesFor } from "./templates.ts";
import { tidyRule } from "./tidy.ts";

const model = (id, family) => ({ id, label: id, family, efforts: ["low", "high"] });
const { providers: catalog } = factsOf({
  accounts: ["claude:default", "claude:work", "codex:default"].map((id) => anAccount(id, 0)),
  models: {
    claude: [model("opus", "opus"), model("sonnet", "sonnet")],
    codex: [
      model("gpt-6.3-astra", "astra"),
      model("gpt-6-astra", "astra"),
      model("gpt-6-sol", "sol"),
      model("gpt-6-luna", "luna"),
    ],
  },
});
const input = (condition, action = BLOCK, more = {}) => ({
  condition: { provider: "claude", percent: 90, ...condition },
  action,
  ...more,
});

test.each([
  ["condition.provider", input({ provider: "aider" })],
  ["condition.percent", input({ percent: 0 })],
  ["condition.percent", input({ percent: 100.5 })],
  ["condition.percent", input({ percent: undefined })],
  ["condition.pool", input({ pool: "gemini" })],
  ["condition.window", input({ window: "daily" })],
  ["condition.window", input({ window: "hourly" })],
  ["condition.accountId", input({ accountId: "codex:default" })],
  ["condition.withinMinutesOfReset", input({ withinMinutesOfReset: 45 })],
  ["condition.second.percent", input({ second: { window: "weekly", percent: 101 } })],
  ["condition.treshold", input({ treshold: 5 })],
  ["action.kind", input({}, { kind: "warn" })],
  ["action.scope", input({}, { ...BLOCK, scope: "cron" })],
  ["action.provider", input({}, { ...BLOCK, provider: "codex" })],
  ["action.accountId", input({}, { ...REDIRECT, accountId: "claude:gone" })],
  [
    "action.accountId",
    input({ accountId: "claude:work" }, { ...REDIRECT, accountId: "claude:work" }),
  ],
  ["action.model", input({}, change({}))],
  ["action.model", input({}, change({ model: "--dangerously-skip-permissions" }))],
  ["action.provider", input({}, change({ provider: "aider" }))],
  ["action.effort", input({}, change({ effort: "ultra" }))],
  [
    "action.modelMap.0.source",
    input({}, change({ provider: "codex", modelMap: [{ source: "astra" }] })),
  ],
  [
    "action.modelMap.1.source",
    input({}, change({ provider: "codex", modelMap: [{ source: "opus" }, { source: "opus" }] })),
  ],
  ["action.triggerId", input({}, { kind: "run-trigger", projectId: "p" })],
  ["name", input({}, BLOCK, { name: "two\nlines" })],
  ["name", input({}, BLOCK, { name: "\u001B[2J" })],
])("a bad %s is named (case %#)", (field, rule) => {
  expect(checkRule(rule, catalog).problems.map((problem) => problem.field)).toEqual([field]);
});

test.each([
  [
    { percent: 99 },
    change({ provider: "codex" }),
    "When any Claude gauge reaches 99%, start new launches on Codex.",
    "Claude → Codex at 99%",
  ],
  [
    { window: "weekly", pool: "fable" },
    change({ model: "sonnet", effort: "low" }),
    "When the Claude Fable week reaches 90%, start new launches of that group with sonnet at low effort.",
    "Change Claude model at 90%",
  ],
  [
    {
      accountId: "claude:work",
      window: "session",
      withinMinutesOfReset: 180,
      second: { window: "weekly", comparator: "drops-under", percent: 50 },
    },
    { ...BLOCK, scope: "scheduled" },
    "When the Claude (work) session reaches 90% within 3 h of its reset and the week drops under 50%, block scheduled launches.",
    "Block Claude at 90%",
  ],
  [
    { comparator: "drops-under" },
    REDIRECT,
    "When every Claude gauge drops under 90%, start new launches on the account with the most room.",
    "Another Claude account under 90%",
  ],
  [
    {},
    change({
      provider: "codex",
      model: "gpt-6-luna",
      modelMap: [{ source: "fable", targetModel: "gpt-6-astra" }, { source: "haiku" }],
    }),
    "When any Claude gauge reaches 90%, start new launches on Codex by source model (Fable → gpt-6-astra, Haiku stays, others → gpt-6-luna).",
    "Claude → Codex at 90%",
  ],
])("sentence and title %#", (condition, action, sentence, title) => {
  const { rule, problems } = checkRule(input(condition, action), catalog);
  expect([problems, ruleSentence(rule, catalog), ruleTitle(rule, catalog)]).toEqual([
    [],
    sentence,
    title,
  ]);
});

test("the launch templates are valid as they stand, and the trigger one asks for its trigger", () => {
  const templates = templatesFor(catalog);
  expect(
    templates.map(({ draft }) => checkRule(draft, catalog).problems.map(({ field }) => field)),
  ).toEqual([[], [], [], ["action.projectId", "action.triggerId"]]);
  expect(templates[0].draft).toMatchObject({
    name: "Claude → Codex",
    condition: { percent: 99, window: "any" },
  });
});

test("the table is pre-filled by tier, with the newest models", () => {
  expect(modelMapByTier(catalog[0], catalog[1]).map(({ targetModel }) => targetModel)).toEqual([
    "gpt-6.3-astra",
    "gpt-6-sol",
    "gpt-6-luna",
    "gpt-6-luna",
  ]);
});

test("a patch changes only what it names, and a new kind keeps only the fields it has", () => {
  const second = { window: "weekly", comparator: "drops-under", percent: 50 };
  const rule = aRule(
    "r",
    { second },
    change({ provider: "codex", scope: "webhook", modelMap: [{ source: "opus" }] }),
  );

  expect(
    applyPatch(rule, { condition: { second: { percent: 40 } }, action: { modelMap: null } }),
  ).toEqual({
    ...rule,
    condition: { ...rule.condition, second: { ...second, percent: 40 } },
    action: { ...rule.action, modelMap: null },
  });
  expect(applyPatch(rule, { action: BLOCK }).action).toEqual({
    ...BLOCK,
    scope: "webhook",
    launchModels: "pool",
  });
});

test("a rule as people type it reads as the clean one", () => {
  const typed = {
    Name: "Mine",
    enabled: "False",
    Condition: {
      provider: " Claude",
      account_id: "Claude:Work",
      comparator: "Drops under",
      percent: "92,5 %",
    },
    action: { kind: "BLOCK_LAUNCH" },
  };
  expect(tidyRule(typed)).toEqual({
    name: "Mine",
    enabled: false,
    ...input({ accountId: "claude:work", comparator: "drops-under", percent: 92.5 }),
  });
});

test("a window may be typed as its gauge is labelled", () => {
  expect(tidyRule({ condition: { window: "Week" } })).toEqual({ condition: { window: "weekly" } });
});

test("a wrong choice is answered with the right ones", () => {
  const { problems } = checkRule(input({ comparator: "over" }, { kind: "block" }), catalog);
  expect(problems).toEqual([
    { field: "condition.comparator", message: "must be one of reaches, drops-under" },
    { field: "action.kind", message: expect.stringMatching(/^must be one of block-launch, /) },
  ]);
});

test.each([
  { when: "a lower block", earlier: aRule("a", { percent: 80 }, BLOCK), hidden: true },
  { when: "a higher block", earlier: aRule("a", { percent: 95 }, BLOCK), hidden: false },
  {
    when: "a block that is off",
    earlier: aRule("a", {}, BLOCK, { enabled: false }),
    hidden: false,
  },
  {
    when: "a block of one origin",
    earlier: aRule("a", {}, { ...BLOCK, scope: "webhook" }),
    hidden: false,
  },
  {
    when: "a block of one window",
    earlier: aRule("a", { window: "weekly" }, BLOCK),
    hidden: false,
  },
  {
    when: "the same change, sooner",
    earlier: aRule("a", { percent: 80 }, change({ provider: "codex" })),
    hidden: true,
  },
  {
    when: "a redirect that can be skipped",
    earlier: aRule("a", { percent: 80 }, REDIRECT),
    hidden: false,
  },
])("below $when, a rule is hidden: $hidden", ({ earlier, hidden }) => {
  expect(hides(earlier, aRule("b", {}, change({ provider: "codex" })))).toBe(hidden);
});
