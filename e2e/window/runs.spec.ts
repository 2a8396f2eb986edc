import { type App, expect, test } from "#e2e/support/app.ts";
import { BLOCK, rule, TO_CODEX, useRules } from "#e2e/support/rules.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { addTrigger, callWebhook, makeDue, RARELY, webhookOf } from "#e2e/support/triggers.ts";

const runRows = (app: App) => app.page.getByRole("group", { name: "Runs" }).getByRole("button");
const output = (app: App) => app.page.getByRole("region", { name: "Output" });
const alerts = (app: App) => app.page.getByRole("log", { name: "Alerts" });
const field = (app: App, name: string) => app.page.getByRole("textbox", { name, exact: true });
const started = (box: Sandbox) =>
  box.launches().map(({ provider, env }) => `${provider}, ${env.SPILLWAY_ORIGIN}`);

test.beforeEach(({ box }) => {
  box.signIn("claude", { session: 92 });
  box.signIn("codex");
});

async function newTrigger(app: App, box: Sandbox, fill: () => Promise<void>) {
  await box.json(["agents", "save", "Bot", "--provider", "claude"]);
  await app.goTo("Agents");
  await app.press("New trigger");
  await field(app, "Name").fill("Nightly");
  await field(app, "Brief").fill("Tidy up");
  await fill();
  await app.press("Save");
  await expect(app.dialog("New trigger")).toBeHidden();
}

/** Waits for the newest run to end so, and checks what its tab shows. */
async function expectRun(app: App, count: number, status: string, ...shown: string[]) {
  await expect(runRows(app)).toHaveCount(count);
  await expect(runRows(app).first()).toContainText(status);
  await expect(app.page.getByRole("tab")).toHaveCount(0);
  await runRows(app).first().click();
  for (const text of shown) await expect(output(app)).toContainText(text);
  await app.press("Close the tab");
}

test("a scheduled run: allowed, changed, blocked", async ({ box, launch }) => {
  await useRules(box, rule("Manual", { ...BLOCK, scope: "manual" }));
  const app = await launch();
  await newTrigger(app, box, async () => {
    await app.page.getByText("On a schedule", { exact: true }).click();
    await expect(app.dialog("New trigger")).toContainText("At 09:00, Monday through Friday. Next:");
    await field(app, "Cron expression").fill("0 25 * * *");
    await expect(app.dialog("New trigger")).toContainText("hour: 25");
    await app.expectAccessible();
    await field(app, "Cron expression").fill(RARELY);
  });
  await expect(app.page.getByRole("group", { name: "Triggers" })).toContainText(/on day 1.*next/);

  await makeDue(box);
  await expectRun(app, 1, "Done", "fake claude as default");

  await useRules(box, rule("Overflow", { ...TO_CODEX, scope: "scheduled" }));
  await makeDue(box);
  await expectRun(app, 2, "Done", "fake codex as default", 'Rule "Overflow"');

  await useRules(box, rule("Curfew", { ...BLOCK, scope: "scheduled" }));
  await makeDue(box);
  await expect(alerts(app)).toContainText('"Nightly" was blocked');
  await app.expectAccessible();
  await expectRun(app, 3, "Blocked", 'Quota rule "Curfew": run stopped');
  expect(started(box)).toEqual(["claude, scheduled", "codex, scheduled"]);
});

test("a webhook run: allowed, changed, blocked", async ({ box, launch }) => {
  await useRules(box, rule("Curfew", { ...BLOCK, scope: "scheduled" }));
  const app = await launch();
  await newTrigger(app, box, () => app.page.getByText("By a webhook", { exact: true }).click());
  const webhook = await webhookOf(box);
  await expect(app.dialog("Webhook of Nightly")).toContainText(webhook.url);
  await expect(app.dialog("Webhook of Nightly")).toContainText(webhook.secret);
  await app.expectAccessible();
  await app.press("Done");

  expect((await callWebhook(webhook, '{"build": 7}')).status).toBe(202);
  await expectRun(app, 1, "Done", "fake claude as default");

  await useRules(box, rule("Overflow", { ...TO_CODEX, scope: "webhook" }));
  expect((await callWebhook(webhook, '{"build": 8}')).status).toBe(202);
  await expectRun(app, 2, "Done", "fake codex as default", 'Rule "Overflow"');
  expect(box.launches()[1]?.argv.at(-1)).toContain('{"build": 8}');

  await useRules(box, rule("Stop", { ...BLOCK, scope: "webhook" }));
  const blocked = await callWebhook(webhook);
  expect(blocked.status).toBe(429);
  // The stand-in's session resets three hours after the sign-in.
  expect(Number(blocked.headers.get("Retry-After")) / 3600).toBeCloseTo(3, 0);
  await expect(alerts(app)).toContainText('"Nightly" was blocked');
  await expectRun(app, 3, "Blocked", 'Quota rule "Stop": run stopped');
  expect(started(box)).toEqual(["claude, webhook", "codex, webhook"]);
});

test("a team run: allowed, changed, blocked", async ({ box, launch }) => {
  await box.json(["agents", "save", "Reviewer", "--provider", "codex"]);
  await box.json(["agents", "save", "Fixer", "--provider", "claude"]);
  box.fake("claude", { stdout: "Mended line 3" });
  const app = await launch();
  await app.goTo("Agents");
  await app.press("New team");
  await field(app, "Name").fill("Pair");
  await app.press("Move agent 2 up");
  await app.expectAccessible();
  await app.press("Save");

  async function run() {
    await app.press("Run Pair");
    await field(app, "Brief").fill("Mend it");
    await app.press("Run", app.dialog("Run Pair"));
  }
  const step = (name: string) => output(app).getByRole("group", { name });

  await run();
  await expect(step("Fixer")).toContainText("Mended line 3");
  await expect(step("Reviewer")).toContainText("fake codex as default");
  expect(box.launches()[1]?.argv.at(-1)).toMatch(/^Mend it[^]*Fixer answered:[^]*Mended line 3$/);
  await app.expectAccessible();
  await app.press("Close the tab");

  await useRules(box, rule("Overflow", TO_CODEX));
  await run();
  await expect(step("Fixer")).toContainText('CodexRule "Overflow"');
  await app.press("Close the tab");

  await useRules(box, rule("Stop", BLOCK));
  await run();
  await expectRun(app, 3, "Blocked", 'Quota rule "Stop": run stopped');
  expect(started(box)).toEqual(["claude, manual", ...Array(3).fill("codex, manual")]);
});

test("a rule made in the editor runs its trigger, whose tab can stop it", async ({
  box,
  launch,
}) => {
  await addTrigger(box);
  box.fake("claude", { waitFor: ["SIGTERM"] });
  await useRules(box, rule("Curfew", { ...BLOCK, scope: "scheduled" }));
  const app = await launch();
  await app.goTo("Agents");
  await app.menu("rules");
  await app.press(/^Run a recovery trigger/, app.dialog("Quota rules"));
  await app.press(/^Then/);
  await app.choose("Project", "project");
  await expect(app.select("Trigger")).toContainText("Nightly");
  await app.page.keyboard.press("Escape");

  await expect(app.dialog("New rule")).toContainText('"Curfew" would block its trigger');
  await useRules(box);
  await app.press("Save rule");
  await app.press("Close", app.dialog("Quota rules"));

  await app.page.getByRole("tab", { name: "Running Nightly" }).click();
  await expect(output(app)).toContainText("waiting");
  await app.press("Stop");
  await expect(output(app)).toContainText("Stopped by hand");
  expect(started(box)).toEqual(["claude, scheduled"]);
});
