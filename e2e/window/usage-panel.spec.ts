import { expect, test } from "#e2e/support/app.ts";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";

const EXPLAIN = ["explain", "--", "claude", "-p", "hello"];

test("the gauges show pace, thresholds, overage and what is not known", async ({ box, launch }) => {
  box.signIn("claude", { session: 80, overage: true });
  const codex = box.signIn("codex", { session: 61 });
  const gone = box.signIn("claude", { name: "gone" });
  const idle = box.signIn("claude", {
    name: "idle",
    usageBody: { five_hour: { utilization: 0, resets_at: null } },
  });
  gone.signOut();
  await box.json(["accounts", "add", "claude", "Gone", "--dir", gone.dir]);
  await box.json(["accounts", "add", "claude", "Idle", "--dir", idle.dir]);
  await useRules(box, rule("Stop", BLOCK));
  const app = await launch();
  await expect(app.badge("Codex")).toContainText("61%");
  await app.badge("Claude").click();
  const cards = app.dialog("Usage").getByRole("article");

  const session = cards.first().getByRole("button", { name: /^Session/ });
  await expect(session).toContainText("80% used");
  await expect(session).toContainText(/runs out in .*, before the reset/);
  await expect(session.getByTitle("Stop: 90%")).toBeVisible();
  await expect(session.getByTitle(/^Even pace: 4\d%/)).toBeVisible();
  await expect(cards.first()).toContainText(/Paid overage is on.*\$/);
  await session.click();
  await expect(cards.first().getByRole("img", { name: /^Session since/ })).toBeVisible();

  await expect(cards.filter({ hasText: "Gone" })).toContainText("Signed out");
  await expect(cards.filter({ hasText: "Idle" })).toContainText("Not started");
  await expect(cards.filter({ hasText: /\b0% used/ })).toHaveCount(0);

  codex.set({ usageStatus: 500 });
  await app.press("Refresh", cards.last());
  await expect(cards.last()).toContainText(/Stale.*61% used/);
  await app.expectAccessible();

  await app.badge("Claude").click();
  await expect(app.dialog("Usage")).toBeHidden();
});

test("a seat shows its allowance, and a plan with no gauge says why", async ({ box, launch }) => {
  box.signIn("claude", { plan: "enterprise", allowance: { used: 475, limit: 500 } });
  box.signIn("codex", { plan: "business", allowance: { used: 12, limit: null } });
  box.signIn("grok", { weekly: 0 });
  const app = await launch();
  await expect(app.badge("Grok")).toContainText("usage unknown");
  await app.badge("Claude").click();

  await expect(app.dialog("Usage").getByRole("article")).toContainText([
    /Month.*95% used\$475\.00 of \$500\.00/,
    /Usage unknown.*may be billed.*12 credits spent, uncapped/,
    /does not say how much of this week is used/,
  ]);
});

test("a pause and an override steer the command line, and end on time", async ({ box, launch }) => {
  box.signIn("claude", { session: 99 });
  box.signIn("codex");
  await useRules(box, rule("Stop", BLOCK));
  const app = await launch();
  const footer = app.page.locator("footer");
  await expect(app.badge("Claude")).toHaveAccessibleName(/A rule is acting/);
  await app.badge("Claude").click();

  await app.press("Pause rules for an hour");
  await expect(footer).toContainText("Rules paused");
  expect(await box.json(EXPLAIN)).toMatchObject({ outcome: "unchanged" });
  await app.press("Resume rules");
  await expect(footer).not.toContainText("Rules paused");

  await app.press("Set an override");
  await app.choose("Provider", "Codex");
  await app.choose("Model", "GPT-6-Luna");
  await app.expectAccessible();
  await app.press("Turn on");
  await expect(footer).toContainText(/Override on, (1 h|59 min) left/);
  expect(await box.json(EXPLAIN)).toMatchObject({ provider: "codex", model: "gpt-6-luna" });
  await app.press("Turn off");
  await expect(footer).not.toContainText("Override on");

  await box.json(["override", "set", "codex", "--for", "10s"]);
  await expect(footer).toContainText(/Override on, \d+ s left/);
  await expect(footer).not.toContainText("Override on", { timeout: 15_000 });
  expect(await box.json(EXPLAIN)).toMatchObject({ outcome: "blocked" });
});
