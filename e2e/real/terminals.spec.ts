import { expect, test } from "#e2e/support/app.ts";
import { refuse } from "#e2e/support/moves.ts";
import { addAccount, rule, useRules } from "#e2e/support/rules.ts";

test.use({ clis: "real" });

for (const provider of ["claude", "codex"] as const) {
  test(`the real ${provider} in a tab: a reload, then a move at its limit`, async ({
    box,
    launch,
  }) => {
    const first = box.signIn(provider);
    const spare = await addAccount(box, provider, { name: "spare" });
    await box.json(["agents", "save", "Bot", "--provider", provider]);
    const makeRule = () =>
      useRules(box, rule("Move", { kind: "switch-running" }, { provider, percent: 99 }));
    // Codex can be moved only if it was started under such a rule.
    if (provider === "codex") await makeRule();
    const app = await launch();
    const screen = app.page.locator(".xterm-rows");

    async function say(text: string) {
      await app.page.keyboard.insertText(text);
      await expect(screen).toContainText(text);
      // Codex takes an Enter that follows quick typing for part of a paste.
      await expect(async () => {
        await app.page.keyboard.press("Enter");
        await expect.poll(() => JSON.stringify(first.turns()), { timeout: 5000 }).toContain(text);
      }).toPass();
    }

    await app.goTo("Agents");
    await app.press("Start Bot");
    await expect(screen).toContainText(/for shortcuts|shift\+tab/);
    await say("remember the heron");
    await expect(screen).toContainText(`Reply from ${provider}:default`);

    await app.page.reload();
    await app.goTo("Agents");
    await expect(screen).toContainText(`Reply from ${provider}:default`);
    await screen.click({ force: true });

    await makeRule();
    refuse(first, "and the otter");
    await say("and the otter");

    await expect(screen).toContainText(`Reply from ${provider}:spare`, { timeout: 60_000 });
    expect(JSON.stringify(spare.turns())).toContain("remember the heron");
    await expect(app.page.getByRole("tab", { selected: true })).toContainText("(spare)");
    await expect(app.page.getByRole("tabpanel")).toContainText('Rule "Move"');
  });
}
