import { type App, expect } from "#e2e/support/app.ts";
import { inNewTerminal } from "#e2e/support/new-terminal.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";

/** Claude is full. A rule is made in the window, and a plain shell obeys it with the app closed. */
export async function mainJob(box: Sandbox, launch: () => Promise<App>) {
  const claude = box.signIn("claude", { session: 99 });
  const codex = box.signIn("codex");
  const app = await launch();

  await app.press("Turn on: Apply rules in my own terminal");
  await expect(app.page.getByRole("button", { name: "Remove shims" })).toBeVisible();

  await expect(app.badge("Claude")).toContainText("99%");
  await app.badge("Claude").click();
  await expect(app.dialog("Usage")).toContainText("99% used");
  await app.press(/^Quota management/);
  await app.press(/Claude → Codex/, app.dialog("Quota rules"));
  await expect(app.dialog("New rule")).toContainText("Right now: Firing now, 99%");
  await app.press("Save rule");
  await expect(app.page.getByRole("row", { name: "Claude → Codex" })).toBeVisible();
  await app.close();

  const typed = await inNewTerminal(box, 'claude -p "hello"');

  expect(typed.code).toBe(0);
  expect(typed.stderr.split("\n").filter((line) => line.includes("Claude → Codex"))).toHaveLength(
    1,
  );
  expect(claude.turns()).toEqual([]);
  return { typed, codex };
}
