import { range } from "es-toolkit";
import { expect, test } from "#e2e/support/app.ts";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";

test("a list that is longer than its first screen ends up whole, and in view", async ({
  box,
  launch,
}) => {
  box.signIn("claude");
  await useRules(box, ...range(30).map((index) => rule(`rule-${index}`, BLOCK)));
  await box.spillway(["run", "--", "claude", "-p", "hello"]);
  const app = await launch();

  await app.goTo("Activity");
  await app.press(/Unchanged \d\d:\d\d$/);
  const verdicts = app.page.getByRole("list", { name: "Verdicts" }).getByRole("listitem");
  await expect(verdicts).toHaveCount(30);
  await expect(app.page.locator(".page-body")).toHaveCSS("opacity", "1");
});
