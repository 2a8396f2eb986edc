import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "#e2e/support/app.ts";

test("a reply that is not understood is saved from its account's card, and a newer CLI is noted", async ({
  box,
  launch,
}) => {
  box.signIn("claude");
  box.signIn("opencode", { usageBody: { fair_share: 61.5, owner: "ada" } });
  box.fake("claude", { version: "99.0.0 (Claude Code)" });
  const app = await launch();
  const file = join(box.project, "report.json");
  await app.answerPathDialog(file);

  await app.badge("OpenCode").click();
  await app.press("Save bug report…", app.page.getByRole("article", { name: "OpenCode Go" }));
  await expect(app.page.getByText("Nothing was sent.")).toBeVisible();
  expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({
    electron: expect.stringMatching(/^\d+\./),
    accounts: [{ scans: [{ replies: [{ parts: [{ fair_share: 61.5, owner: "<text of 3>" }] }] }] }],
  });
  await app.expectAccessible();

  await app.page.keyboard.press("Escape");
  await app.goTo("Settings", "Terminal");
  await app.press("Check");
  await expect(app.page.getByText("Version 99.0.0 is newer than")).toBeVisible();
});
