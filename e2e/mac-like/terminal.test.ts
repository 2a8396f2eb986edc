import { readdirSync } from "node:fs";
import { join } from "node:path";
import { livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { addOurAccount, open, send } from "#e2e/support/moves.ts";
import { rule, useRules } from "#e2e/support/rules.ts";
import { expect, realTest } from "#e2e/support/test.ts";

realTest(
  "in tmux and zsh, a new user's Claude is suspended twice, and then moved",
  async ({ box }) => {
    const { claude, spare, ...machine } = await livedIn(box, { user: "two-claudes" });
    await useRules(box, rule("keep-working", { kind: "switch-running" }, { percent: 99 }));
    await box.json(["shims", "install", "--edit-shell"]);
    const window = await machine.tmux();
    window.type("claude\r");
    await window.waitFor("my status line");

    for (const round of [1, 2]) {
      window.type("\x1A");
      await window.waitFor(/zsh: suspended.*\s+ready>/);
      await window.run("clear");
      window.type("fg\r");
      await window.waitFor("my status line");
      await send(window, `task-${round}`);
      await expect.poll(() => JSON.stringify(claude.turns())).toContain(`task-${round}`);
      await window.waitFor(new RegExp(`task-${round}[^]*Reply from`));
    }

    claude.set({ turn: "limit" });
    await send(window, "task-3");
    await window.waitFor(`Reply from ${spare.id}`, 60_000);
  },
);

realTest("Codex opens on an account whose path is too long for a socket", async ({ box }) => {
  await livedIn(box, { user: "claude-and-codex" });
  const { id, dir } = await addOurAccount(box, "codex", { name: "spare" });
  await open(box, "codex", [...box.cli, "run", "--account", id, "--", "codex"]);

  const folder = join(dir, "app-server-control");
  await expect.poll(() => readdirSync(folder)).toContain("app-server-control.sock");
  expect(join(folder, "app-server-control.sock").length).toBeGreaterThan(108);
});
