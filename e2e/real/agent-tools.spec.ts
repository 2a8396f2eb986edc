import { expect, test } from "#e2e/support/app.ts";
import { scriptClaude } from "./tool-calls.ts";

test.use({ clis: "real" });

test("a click gives the real Claude the tools, and its rule shows in the open window", async ({
  box,
  launch,
}) => {
  box.signIn("claude");
  box.signIn("codex");
  const app = await launch();
  await app.goTo("Settings", "Agent tools");
  for (const name of ["Claude (Personal)", "Codex (Personal)"]) {
    const row = app.page.getByRole("group", { name });
    await app.press("Add", row);
    await expect(row).toContainText("Its new sessions have the tools.");
  }
  await app.expectAccessible();
  await app.goTo("Activity");

  const rule = { condition: { provider: "codex", percent: 90 }, action: { kind: "block-launch" } };
  scriptClaude(box, [{ name: "quota_rules_save", input: { name: "By Claude", ...rule } }]);
  await box.run(["claude", "-p", "go", "--allowedTools", "mcp__spillway"]);

  await expect(app.page.getByRole("button", { name: /Rule "By Claude" saved/ })).toContainText(
    /agent/i,
  );
});
