import { resultsOf, runArgs, writeItems } from "#e2e/support/batches.ts";
import { addAccount, BLOCK, rule, useRules, useShims } from "#e2e/support/rules.ts";
import { describe, expect, realTest as test } from "#e2e/support/test.ts";

const SEATS = [
  { provider: "claude", plan: "enterprise", amounts: "$495.00 of $500.00", run: "claude -p hi" },
  {
    provider: "codex",
    plan: "business",
    amounts: "495 of 500 credits",
    run: "codex exec --skip-git-repo-check hi",
  },
];

describe.for(SEATS)("the real $provider on the $plan plan", ({ provider, plan, amounts, run }) => {
  const seat = (used, more) => ({ plan, allowance: { used, limit: 500 }, ...more });
  const keepWorking = async (box) => {
    await box.json(["usage"]);
    await box.json(["rules", "save", "--template", "keep-working"]);
    await useShims(box);
  };

  test("shows its month, on which a rule blocks and keep-working redirects", async ({ box }) => {
    const own = box.signIn(provider, seat(495));
    const spare = await addAccount(box, provider, { name: "spare", ...seat(10) });
    await keepWorking(box);

    expect((await box.spillway(["usage"])).stdout).toContain(amounts);
    expect((await box.shell(`${run} </dev/null`)).stdout).toContain(`Reply from ${spare.id}`);

    await useRules(box, rule("stop", BLOCK, { provider, window: "monthly" }));
    expect(await box.shell(`${run} </dev/null`)).toMatchObject({
      code: 75,
      stderr: expect.stringContaining("month is at 99%"),
    });
    expect(own.turns()).toEqual([]);
  });

  test("a run that meets the spend cap goes on under the spare that has a cap", async ({ box }) => {
    box.signIn(provider, seat(200, { turn: "limit" }));
    const allowance = { used: 1, limit: null };
    const uncapped = await addAccount(box, provider, { name: "uncapped", plan, allowance });
    const spare = await addAccount(box, provider, { name: "spare", ...seat(400) });
    await keepWorking(box);

    expect((await box.shell(`${run} </dev/null`)).stdout).toContain(`Reply from ${spare.id}`);
    expect(uncapped.turns()).toEqual([]);
  });

  test("a batch is planned on the month, and waits at the spend cap", async ({ box }) => {
    box.signIn(provider, seat(200, { turn: "limit" }));
    writeItems(box, 2);
    const { code, stdout, stderr } = await box.spillway(runArgs(`--provider ${provider}`));

    expect(stdout + stderr).toContain("Month gauge");
    expect([code, resultsOf(box)]).toEqual([75, []]);
  });
});

describe("the real Grok on a plan that shows no level", () => {
  const SPENT = { weekly: 0, turn: "limit" };
  const grokIn = async (box) =>
    (await box.json(["usage", "--refresh"])).accounts.find(({ id }) => id === "grok:default");

  test("is tried once, and refused from then on", async ({ box }) => {
    box.signIn("claude", { session: 99 });
    const grok = box.signIn("grok", SPENT);
    await useRules(box, rule("over", { kind: "adjust-launch", provider: "grok" }));
    await useShims(box);
    expect(await grokIn(box)).toMatchObject({ gauges: [], refusal: null });

    expect((await box.shell("claude -p hi </dev/null")).code).toBe(1);
    expect((await grokIn(box)).refusal).toBe("usage limit reached");
    const turns = grok.turns().length;
    expect((await box.shell("claude -p hi </dev/null")).stdout).toContain("Reply from claude");
    expect(grok.turns()).toHaveLength(turns);
  });

  test("a batch does not claim to fit, and remembers the refusal", async ({ box }) => {
    box.signIn("grok", SPENT);
    writeItems(box, 2);
    const { stdout, stderr } = await box.spillway(runArgs("--provider grok"));

    expect(stdout + stderr).toContain("it is not known what fits");
    expect((await grokIn(box)).refusal).toBe("usage limit reached");
  });
});
