import { type App, expect, test } from "#e2e/support/app.ts";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";

test.beforeEach(async ({ box }) => {
  box.signIn("claude", { session: 42, models: { Fable: 30 } });
  box.signIn("codex");
  const { dir } = box.signIn("claude", { name: "work" });
  await box.json(["accounts", "add", "claude", "Work", "--dir", dir]);
});

/** Clicks a part of the diagram, fills in its popover, and closes that again. */
async function inPart(app: App, part: RegExp, title: string, fill: () => Promise<void>) {
  await app.press(part);
  await fill();
  await app.page.keyboard.press("Escape");
  await expect(app.dialog(title)).toBeHidden();
}

/** Starts to quit, answers the native question with Cancel, and returns what it said. */
function declineToQuit({ electron }: App): Promise<string | undefined> {
  return electron.evaluate(
    async ({ app, dialog }) =>
      new Promise((resolve) => {
        dialog.showMessageBox = async (options: object) => {
          resolve((options as Electron.MessageBoxOptions).detail);
          return { response: 1, checkboxChecked: false };
        };
        app.quit();
      }),
  );
}

const threshold = (app: App) => app.page.getByRole("textbox", { name: "Threshold" });

// The trigger's template is saved in runs.spec.ts, which has a trigger to choose.
test("each template opens filled in, and is stored only when saved", async ({ box, launch }) => {
  const app = await launch();
  await app.menu("rules");

  await app.press(/^Run a recovery trigger/, app.dialog("Quota rules"));
  await expect(app.dialog("New rule")).toContainText("Right now: Choose a trigger");
  await expect(app.page.getByRole("button", { name: "Save rule" })).toBeDisabled();
  await app.press("Cancel");

  for (const title of ["Use another provider", "Use a lighter model", "Use another account"]) {
    const card = app.dialog("Quota rules").getByRole("button", { name: title });
    // The lighter model is one that the CLI lists, which takes it a moment.
    await expect(card).not.toContainText("with another model");
    await card.click();
    await expect(app.dialog("New rule")).toContainText("Right now: Will not fire, 42%");
    await app.press("Save rule");
  }

  await expect(app.dialog("Quota rules")).toContainText("3 in force");
  expect(await box.json(["rules", "export"])).toMatchObject([
    { condition: { window: "any", percent: 99 }, action: { provider: "codex" } },
    { condition: { percent: 90 }, action: { model: expect.stringContaining("sonnet") } },
    { condition: { percent: 95 }, action: { kind: "reroute-account", accountId: null } },
  ]);
});

test("every field survives a save and a restart", async ({ box, launch }) => {
  test.slow();
  let app = await launch();
  await expect(app.badge("Claude")).toContainText("42%");
  await app.menu("new-rule");
  await expect(app.page.getByRole("button", { name: /Provider$/ })).toHaveCount(0);

  await inPart(app, /^Quota to watch/, "Quota to watch", async () => {
    await app.select("Provider").click();
    await expect(app.page.getByRole("option", { name: "Aider" })).toContainText(
      "cannot be watched",
    );
    await app.page.getByRole("option", { name: "Claude" }).click();
    await app.choose("Account", "Work");
    await app.choose("Model group", "Fable");
  });
  await inPart(app, /^Any gauge reaches 90%/, "Threshold", async () => {
    await app.page.getByRole("radio", { name: "drops under" }).check();
    await app.choose("Window", "Week");
    await threshold(app).fill("37");
  });
  await inPart(app, /^Only near the reset/, "Only near the reset", () =>
    app.page.getByRole("radio", { name: "3 h" }).check(),
  );
  await expect(app.page.locator(":focus")).toHaveText("within 3 h of the reset");
  await inPart(app, /^Second condition/, "Second condition", async () => {
    await app.page.getByRole("radio", { name: "reaches" }).check();
    await app.choose("Window", "Session");
    await threshold(app).fill("12");
  });
  await inPart(app, /^Then/, "Then", async () => {
    await app.choose("Action", "Change provider, model or effort");
    await app.choose("Launch on", "Codex");
    await expect(app.dialog("Then")).toContainText("Different CLI: launches only");
    await app.choose("Target model", "By source model");
    await expect(app.select("Model for Fable")).toContainText("GPT-6.3-Astra");
    await app.choose("Effort for Fable", "xhigh");
    await app.choose("Model for Haiku", "Do not redirect");
    await app.choose("Model for other models", "GPT-5.5");
    await app.choose("Effort for other models", "low");
    await app.choose("Which launches", "Webhook calls");
    await app.choose("Which models", "All models");
    await app.page.getByRole("checkbox", { name: "bills by use" }).check();
    await app.expectAccessible();
  });
  await app.page.getByLabel("Name (optional)").fill("Everything");
  await app.expectAccessible();
  await app.press("Save rule");

  await app.press("New rule");
  await inPart(app, /^Then/, "Then", async () => {
    await app.choose("Action", "Move running agents");
    await app.choose("Account to use", "Work");
  });
  await app.press("Save rule");
  await expect(app.page.getByRole("row")).toHaveCount(2);
  await app.close();

  const saved = await box.json(["rules", "export"]);
  expect(saved).toMatchObject([
    {
      name: "Everything",
      condition: {
        provider: "claude",
        accountId: "claude:work",
        pool: "fable",
        window: "weekly",
        comparator: "drops-under",
        percent: 37,
        withinMinutesOfReset: 180,
        second: { window: "session", comparator: "reaches", percent: 12 },
      },
      action: {
        kind: "adjust-launch",
        provider: "codex",
        model: "gpt-5.5",
        effort: "low",
        modelMap: [
          { source: "fable", targetModel: "gpt-6.3-astra", targetEffort: "xhigh" },
          { source: "opus", targetModel: "gpt-6.2-sol" },
          { source: "sonnet", targetModel: "gpt-6-luna" },
          { source: "haiku", targetModel: null, targetEffort: null },
        ],
        scope: "webhook",
        launchModels: "all",
        allowPaid: true,
      },
    },
    { name: "", action: { kind: "switch-running", accountId: "claude:work" } },
  ]);

  app = await launch();
  await app.menu("rules");
  await app.press("Edit", app.page.getByRole("row", { name: "Everything" }));
  for (const part of [
    "Work · Fable",
    "Week drops under 37%",
    "within 3 h of the reset",
    "and Session reaches 12%",
    "By source model · Webhook calls",
  ]) {
    await expect(app.dialog("Edit rule").getByRole("button", { name: part })).toBeVisible();
  }
  await app.press("Save rule");
  await expect(app.dialog("Quota rules")).toBeVisible();
  expect(await box.json(["rules", "export"])).toEqual(saved);
});

test("an edit outlives a change from the command line, and a move away", async ({
  box,
  launch,
}) => {
  await useRules(box, rule("Stop", BLOCK));
  const app = await launch();
  await app.menu("rules");
  await app.press("Edit");
  const name = app.page.getByLabel("Name (optional)");
  await name.fill("Mine");

  await useRules(
    box,
    { ...rule("Stop", BLOCK), name: "Theirs" },
    rule("Other", BLOCK, { percent: 95 }),
  );
  await expect(app.page.locator("footer")).toContainText("2 rules");
  await expect(name).toHaveValue("Mine");

  await app.menu("settings");
  await app.press("Keep editing");
  expect(await declineToQuit(app)).toBe("This ends your unsaved edit.");
  await app.press("Save rule");
  await app.press("Save mine anyway");
  await expect(app.page.getByRole("row", { name: "Mine" })).toBeVisible();

  await app.press("Edit", app.page.getByRole("row", { name: "Other" }));
  await name.fill("Thrown away");
  await app.page.keyboard.press("Escape");
  await app.press("Discard");
  await expect(app.dialog("Edit rule")).toBeHidden();
  expect((await box.json(["rules", "export"])).map((stored) => stored.name)).toEqual([
    "Mine",
    "Other",
  ]);
});
