import { expect, test } from "#e2e/support/app.ts";
import { BLOCK, rule, TO_CODEX, useRules } from "#e2e/support/rules.ts";

const LAUNCH = ["run", "--", "claude", "-p", "hello"];

test.beforeEach(({ box }) => {
  box.signIn("claude", { session: 99 });
  box.signIn("codex");
});

test("a drag, by mouse or keyboard, changes which rule wins a launch", async ({ box, launch }) => {
  await useRules(box, rule("Stop", BLOCK), rule("Overflow", TO_CODEX, { percent: 95 }));
  const app = await launch();
  await app.menu("rules");
  const stop = app.page.getByRole("row", { name: "Stop", exact: true });
  const overflow = app.page.getByRole("row", { name: "Overflow", exact: true });
  await expect(overflow).toContainText("Priority 2");
  await expect(overflow, "it is hidden by the rule above").toContainText("Stop");
  await app.expectAccessible();
  expect((await box.spillway(LAUNCH)).code).toBe(75);

  await overflow.dragTo(stop, {
    sourcePosition: { x: 15, y: 20 },
    targetPosition: { x: 200, y: 6 },
    steps: 10,
  });
  await expect(overflow).toContainText("Priority 1");
  expect((await box.spillway(LAUNCH)).stdout).toBe("fake codex as default\n");

  await stop.press("ArrowRight");
  await expect(stop.getByRole("button", { name: "Drag Stop" })).toBeFocused();
  await app.page.keyboard.press("Enter");
  const place = app.page.locator(":focus");
  await expect(place).toHaveAccessibleName(/^Insert/);
  while ((await place.getAttribute("aria-label")) !== "Insert before Overflow") {
    await app.page.keyboard.press("ArrowUp");
  }
  await app.page.keyboard.press("Enter");
  await expect(stop).toContainText("Priority 1");
  expect((await box.spillway(LAUNCH)).code).toBe(75);

  await stop.getByRole("switch").click();
  await expect(app.dialog("Quota rules")).toContainText("1 in force");
  expect((await box.spillway(LAUNCH)).code).toBe(0);

  const before = await box.json(["rules", "export"]);
  await app.press("Delete", stop);
  await expect(overflow).not.toContainText("Priority");
  await app.page.keyboard.press("F6");
  await expect(app.page.getByRole("region", { name: /notification/ })).toBeFocused();
  await app.press("Undo");
  await expect(stop).toContainText("Priority 1");
  expect(await box.json(["rules", "export"])).toEqual(before);
});

test("a name that looks like markup stays text, and Activity shows why", async ({
  box,
  launch,
}) => {
  const name = `<img src=x onerror="document.title='run'">`;
  await useRules(box, { ...rule("markup", BLOCK), name });
  await box.spillway(LAUNCH);
  const app = await launch();
  const expectText = async (where = app.page.getByRole("main")) => {
    await expect(where).toContainText(name);
    await expect(app.page.locator("img[src=x]")).toHaveCount(0);
  };

  await app.menu("usage");
  await expectText(app.dialog("Usage"));
  await app.menu("rules");
  await expectText(app.dialog("Quota rules"));

  await app.menu("activity");
  await app.choose("Outcome", "Blocked");
  await app.press(/Blocked \d\d:\d\d$/);
  const verdicts = app.page.getByRole("list", { name: "Verdicts" });
  await expectText(verdicts);
  await expect(verdicts.getByRole("meter")).toHaveAttribute("aria-valuenow", "99");
  await expect(app.page.getByRole("main")).not.toContainText("hello");
  await app.expectAccessible();

  await app.choose("Provider", "Codex");
  await expect(app.page.getByText("Nothing matches these filters")).toBeVisible();
  await expect(app.page).toHaveTitle("Spillway");
});
