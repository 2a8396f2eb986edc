import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "#e2e/support/app.ts";
import { MAKERS } from "#e2e/support/makers.ts";

test.describe("with no CLI and no Node", () => {
  test.use({ clis: "none" });

  test("the demo shows a rule acting, and leaves nothing behind", async ({ box, launch }) => {
    test.slow();
    const app = await launch({ env: { PATH: box.clisDir } });
    await expect(app.page.getByText("No signed-in CLI was found")).toBeVisible();
    await app.expectAccessible();

    await app.press("Explore with sample accounts");
    await expect(app.page.getByText("These are sample accounts.")).toBeVisible();
    await expect(app.page.getByRole("table", { name: "By project" })).toContainText("storefront");
    await expect(app.page.getByRole("group", { name: "Running now" })).toContainText(
      "Claude (Work)",
    );
    await app.press("Usage");
    const usage = app.dialog("Usage");
    await expect(usage).toContainText("Acting now: Claude → Codex", { timeout: 60_000 });
    await expect(usage.getByText("Launching on Codex")).toBeVisible();

    await app.press(/^Quota management/);
    await app.press("Edit", app.page.getByRole("row", { name: "Claude → Codex" }));
    await expect(app.dialog("Edit rule")).toContainText(/Would have acted \d+ times, for \d+ h/);
    await app.press("Close");

    await app.goTo("Settings");
    await app.press("Add account");
    await app.page.getByRole("textbox", { name: "Name" }).fill("Mine");
    await app.page.getByRole("textbox", { name: "Folder" }).fill(box.project);
    await app.press("Add");
    await expect(app.dialog("Add account")).toContainText("The demo reads none of your folders");
    await app.press("Cancel");

    await app.goTo("Settings", "Terminal");
    await app.press("Turn on: Apply rules in my own terminal");
    await expect(app.page.getByRole("button", { name: "Remove shims" })).toBeVisible();
    await app.goTo("Settings", "Appearance");
    const sampleData = await app.page.getByText(/spillway-demo-/).innerText();
    expect(existsSync(sampleData)).toBe(true);

    await app.press("Leave the demo");
    await expect(app.page.getByText("No signed-in CLI was found")).toBeVisible();
    expect(existsSync(sampleData)).toBe(false);
    expect(existsSync(join(box.home, ".profile"))).toBe(false);
    expect(await box.json(["usage"])).toMatchObject({ accounts: [] });
    expect(await box.json(["activity"])).toMatchObject({ entries: [] });
  });
});

test("--demo reaches none of the user's data, sign-ins or CLIs", async ({ box, launch }) => {
  for (const provider of Object.keys(MAKERS)) box.signIn(provider);
  const app = await launch({ args: ["--demo"] });
  await expect(app.badge("Claude")).toContainText(/9\d%/);
  await app.press("Usage");
  await app.press("Refresh all");
  await app.press("Close");

  await app.goTo("Agents");
  await app.page.getByRole("button", { name: "Start" }).first().click();
  await expect(app.page.getByText(/This is a stand-in for/).first()).toBeVisible();

  await app.goTo("Settings");
  await app.page.getByRole("switch", { name: "Use Cursor" }).click();
  await expect(app.page.getByText("The demo has no sample account")).toBeVisible();
  await app.goTo("Settings", "Terminal");
  await app.press("Check");
  await expect(app.page.getByRole("group", { name: "Store" })).toContainText("spillway-demo-");
  await app.close();

  expect(box.calls()).toEqual([]);
  expect(box.standIn.requests).toEqual([]);
  expect(existsSync(box.spillwayHome)).toBe(false);
});
